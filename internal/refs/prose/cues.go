package prose

// The lists hold the everyday wording of each meaning, and no more. Git's history
// is the evidence for a dead path; longer lists did not carry over to new documents.

// Words that come before a reference, and the words that end their scope.
const (
	clauseBreaks cues = ";|—|-|but|then|但"

	negations cues = "instead of|rather than|unlike|no|not|never|don't|doesn't|avoid|ignore|❌|" +
		"不要|不得|不再|不使用|不是|不存在|没有|无需|禁止|严禁|避免|勿"
	negationEnds cues = ";|—|-|but|instead|without|except|)|before|see|, use|( use|, run|only|" +
		"而是|改用|,请|,使用|,统一|必须|见"
	falseNegations cues = "forget|忘"

	// What can be changed exists, even in "never edit X" and "if you change X".
	edits cues = "edit|editing|hand-edit|modify|update|change|touch|bypass|修改|编辑|手改|绕过"

	conditions    cues = "if|unless|optional|optionally|falls back|looks for|check for|defaults to|若|如果|可选"
	conditionEnds cues = ",|→|see"

	pastVerbs cues = "deleted|removed|renamed|moved|formerly|previously|used to live in|used to|was|" +
		"replaces|replaced|deprecated|migrated|dropped|retired|historical|" +
		"extracted|ported|originally|删除|移除|废弃|以前|原先|曾|取代|已从"
	// These speak only of what comes right after them: "remove the entry from X" claims X.
	pastNeighbours cues = "old|former|previous|legacy|remove|removing|delete|deleting|旧|原"
	pastEnds       cues = "to|into|by|with|now|in|see|use|→|为|到|在"

	creations cues = "create|creating|generate|write|add a|a new|extract|named|called|新建|创建|新增|生成|输出|写入"
	futures   cues = "will be|will live in|would|plan to|written to|saved to|save to|copy § to|generated in|" +
		"计划|保存到|复制为"
	// "Create a file in X" claims the folder X. "It creates files in X" may make X too, as may "write it in x.go".
	productions  cues = "generates|produces|creates|writes|outputs|copies"
	toolWords    cues = "with|using|via|run|from|see|for|使用|运行|参考"
	creationEnds      = toolWords + "|in|under|to"

	examples   cues = "e.g|for example|for instance|such as|pascalcase|camelcase|kebab-case|例如|比如|示例"
	likenesses cues = "like|example|examples|have its own|have their own|如"
)

// Words that say that a path starts, or a command runs, at the root.
const roots cues = "repo root|repository root|project root|workspace root|root directory|the root|( root|root §|根目录"

// Words that follow a reference.
const (
	absences cues = "not exist|doesn't exist|no longer|is gone|are gone|does not work|不存在|不再"
	provisos cues = "if it exists|if exists|if present|if available|if any|when present|optional|( if|" +
		"when available|when configured|存在时|是否存在|如存在|若存在|如有|如果有|可选"
	pastPredicates cues = "was|were|has been|used to|is deprecated|( deprecated|( removed|( deleted|is now|moved to|" +
		"is removed|are removed|have been|renamed to|replaced by|已被|迁移|移至|移到|重命名|改名|更名|已拆分|并入|合并到"
	// These follow 已 ("already"), perhaps after an adverb, as in 已彻底删除.
	removals cues = "删除|移除|废弃"
	products cues = "will be|generated|is created|created by|not yet|( planned|( pending|( new|gitignored|not committed|" +
		"coming soon|created at|自动生成|由§生成|待创建|待实现|不提交"
	andSoOn    cues = "etc|and so on|…|等等"
	wrongMarks cues = "❌|✗"
)

// Words that make a whole sentence or section about some other tree.
const elsewhere cues = "upstream|another repo|another repository|separate repo|separate repository|" +
	"§ repo|§ repository|checkout|your project|your app|user's project|target project|" +
	"production server|上游|用户项目|目标项目|服务器上执行"

// Headings, labels, column titles and comments.
const (
	wrongLabels      cues = "bad|wrong|incorrect|don't|do not|never|avoid|❌|错误示例|不要"
	forbiddingTitles cues = "forbidden|anti-patterns|禁止|反模式"
	pastTitles       cues = "changelog|change log|recent changes|removed|deprecated|更新日志|变更记录|已废弃"
	futureTitles     cues = "roadmap|planned|future|not yet|todo|next steps|路线图|待办"
)
