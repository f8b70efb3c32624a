package prose

import (
	"strings"
	"testing"
)

// Each sentence is read once with each of its wordings in place of %.
func TestEverydayWordings(t *testing.T) {
	for _, test := range []struct {
		want               Stance
		sentence, wordings string
	}{
		{Negated, "% 'a/b'", "There is no|Do not use|Never use|Don't use|It doesn't use|Avoid|Use it instead of|" +
			"Use it rather than|Unlike|Ignore|Mark it ❌|不要用|不得用|不再用|不使用|不是|不存在|没有|无需|禁止用|严禁用|避免用|请勿用"},
		{Asserted, "Do not guess% 'a/b'", "; read| — read| - read| but read|, and instead read| without| except through|) and read| (use|" +
			" before reading|, see|, use|, run|, trust only|，而是读|，改用|，请用|，使用|，统一走|，必须读|，见"},
		{Asserted, "% 'a/b'", "Don't forget|不要忘了|Never edit|Rather than editing|Never update|Never modify|Never change|Never touch|Never bypass|不要绕过|不要修改|不要编辑|不要手改"},
		{Negated, "'a/b' %", "does not exist|doesn't exist|no longer works|is gone|are gone|does not work|不存在|不再使用|❌|✗"},
		{Negated, "## %\n- 'a/b'", "Bad|Wrong|Incorrect|Don't|Do not|Never|Avoid|❌|错误示例|不要"},
		{Unsure, "## %\n- 'a/b'", "Forbidden|Anti-patterns|禁止|反模式"},
		{Unsure, "% 'a/b'", "No logic in|Do not add logic to|No SQL outside|不要在|אין|Не запускайте"},
		{Asserted, "% 'a/b'", "테스트:|Café|### v2 API\n\n"},

		{Conditional, "% 'a/b'", "If you have|Unless you have|An optional|Optionally read|It falls back to|It looks for|Check for|" +
			"It defaults to|若有|如果有|可选的"},
		{Asserted, "If it fails% 'a/b'", " → read| (see|; read| — read| - read| but for| then read|但有"},
		{Conditional, "'a/b' %", "if it exists|if exists|if present|if available|if any|when present|when available|when configured|is optional|(if written)|" +
			"存在时|是否存在|如存在|若存在|如有|如果有|可选"},

		{Past, "% 'a/b'", "We deleted|We removed|We renamed|We moved|Formerly|Previously|It used to be|It used to live in|It was|It replaces|" +
			"It replaced|The deprecated|删除了|移除了|废弃了|以前是|The old|The former|The previous|The historical path|The legacy|旧的|原|" +
			"We migrated|We dropped|The retired|Extracted from|Ported from|Originally|Remove|Removing|Delete|Deleting|" +
			"原先是|曾是|取代了|已从"},
		{Asserted, "It was moved% 'a/b'", " to| into| by| with|, now| in|, see|, use| →|为|到|的逻辑在"},
		{Past, "'a/b' %", "was here|were here|has been dropped|used to be|is deprecated|(deprecated)|(removed)|(deleted)|is removed|are removed|is now flat|" +
			"moved to it|have been cut|renamed to it|replaced by it|已删除|已彻底删除|已经完全移除|已移除|已废弃|已迁移|已被替换|移至|移到|重命名|已改名|已更名为|已拆分|已并入|合并到"},
		{Asserted, "'a/b' %", "已有，删除前先问"},
		{Past, "## %\n- 'a/b'", "v0.8.0 (2026-05-17)|Changelog|Change log|Recent changes|Removed|Deprecated|变更记录|更新日志|已废弃"},
		{Past, "| % |\n|-|\n| 'a/b' |", "Old|Before|旧|原"},

		{Planned, "% 'a/b'", "Create|After creating|Generate|Write|Add a|Extract|In a new|A file named|A file called|新建|创建|新增|" +
			"生成|输出|写入|It will be|Tests will live in|We plan to split out|计划拆到|It would be|It is written to|It is saved to|Save to|Copy 'x' to|It is generated in|" +
			"保存到|复制为|It generates|It produces|It creates|It writes|It outputs|The image copies it into"},
		{Asserted, "Create one % 'a/b'", "with|using|via|and run|from|and see|for|使用|运行|参考|in|under|next to"},
		{Planned, "'a/b' %", "will be made|is generated|is created|(created by it)|is not yet here|(planned)|(pending)|(new)|" +
			"is gitignored|is not committed|coming soon|uploads, created at runtime|自动生成|由 'x' 生成|待创建|待实现|（不提交）"},
		{Planned, "## %\n- 'a/b'", "Roadmap|Tests (not yet set up)|Planned|Future|TODO|Next steps|路线图|待办"},

		{Example, "% 'a/b'", "E.g.|For example, in|For instance|Such as|例如在|比如在|示例|Like|Example:|Examples:|如"},
		{Example, "Use % ('a/b')", "PascalCase|camelCase|kebab-case"},
		{Past, "| A |\n|-|\n| %'a/b'~~ |", "~~"},
		{Asserted, "% 'a/b'", "~~Guess.~~ Read|~~x~~"},
		{Example, "% 'a/b'", "Each crate should have its own|Packages have their own"},
		{Example, "| % |\n|-|\n| 'a/b' |", "Example|Examples|示例"},

		{Foreign, "'a/b' is in %", "upstream|another repo|another repository|a separate repo|a separate repository|" +
			"the 'x' repo|the 'x' repository|your project|your app|the user’s project|" +
			"the target project|the production server|上游|用户项目|目标项目|服务器上执行"},
	} {
		for wording := range strings.SplitSeq(test.wordings, "|") {
			text := strings.Replace(test.sentence, "%", wording, 1)
			if got := StanceOf(locate(t, text)); got != test.want {
				t.Errorf("%q has stance %d, want %d", text, got, test.want)
			}
		}
	}
}

func TestEverydayStandIns(t *testing.T) {
	const names = `foo.go bar.go baz.go xxx.go xyz.go NN-a.md a_YYYYMMDD.sql YYYYMMDDHHMM_a.sql NNN-a.md NNNN-a.md YYYY-MM.md my_a.go your_a.go some_a.go myapp/ X/ vN/
		new_file.go new_module.go new_feature.go NewComponent.ts new_provider.go new_package/ new_script.sh new_service.go
		new_plugin.go new_agent/ new_command.go new_tool.go test_component.py test_feature.py test_module.py
		name.go example.py affected-module relevant_test.go`
	for name := range strings.FieldsSeq(names) {
		if !IsStandIn(name) {
			t.Errorf("%s is not taken for a stand-in", name)
		}
	}
}

func TestEverydayPlaces(t *testing.T) {
	for wording := range strings.SplitSeq("repo root|repository root|project root|workspace root|root directory|"+
		"the root of it|(root)|root 'x'|根目录", "|") {
		if got := Folders(locate(t, "Run 'a/b' at "+wording)); len(got) == 0 || got[0] != Root {
			t.Errorf("%q names %q", wording, got)
		}
	}
}
