package pack

import "testing"

func TestLanguageOf(t *testing.T) {
	for text, want := range map[string]Language{
		"# 项目现状\n\n导出已经完成，接下来翻译按钮「はい」的文字。\n": Chinese,
		"# 現在の状態\n\n## 概要\n\n書き出しは終わりました。\n": English,
		"## 目标\n\n「書き出しは終わりました」\n":           Chinese,
		"# 导出\n\n## Goal\n\n导出表格\n":          English,
	} {
		if got := LanguageOf(parse(t, text)); got != want {
			t.Errorf("%q is %v", text, got)
		}
	}
}
