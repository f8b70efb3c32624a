package pack

import (
	"slices"
	"strings"
	"sync"
)

// Section is a part of AGENTS.md or of STATE.md.
type Section int

// The sections of AGENTS.md, then those of STATE.md, in the order they are written.
const (
	StartHere Section = iota
	HardConstraints
	DirectoryMap
	Commands
	Forbidden
	Guardrails
	BeforeYouStop
	Testing // not required, but where many files keep their test command

	Goal
	Workspace
	CurrentDiff
	LastTest
	Blockers
	NextSteps
	NeedsHuman
	DoNotRedo
	VerifiedFacts
	Assumptions
	RecoveryPoint
	TaskRules
)

// names is what something is written as, and the other names it is read under.
type names struct{ english, chinese, aliases string }

// keys returns every name as it is looked up, the two written ones first.
func (n names) keys() []string {
	keys := strings.Split(n.english+"|"+n.chinese+"|"+n.aliases, "|")
	for i, name := range keys {
		keys[i] = letters(name)
	}
	return keys
}

var sectionNames = [...]names{
	StartHere: {"Start here", "开工顺序", "before you start|before you begin|before starting|read first|" +
		"read this first|start of session|session start|starting a session|startup order|onboarding|开工|开工流程|" +
		"开工前|开工必读|开始之前|先读这里|启动顺序"},
	HardConstraints: {"Hard constraints", "硬约束", "constraints|hard rules|rules|key rules|critical rules|" +
		"important rules|ground rules|non-negotiables|invariants|conventions|key conventions|project conventions|" +
		"code conventions|coding conventions|code style|code style guidelines|coding style|" +
		"coding style & naming conventions|coding standards|code standards|coding guidelines|style guide|tech stack|" +
		"technology stack|约束|硬性约束|硬性要求|技术约束|技术栈|代码规范|编码规范|开发规范|代码风格|开发约定"},
	DirectoryMap: {"Directory map", "目录地图", "project structure|project layout|project map|project organization|" +
		"directory structure|directory layout|directories|key directories|repository structure|repository layout|" +
		"repository map|repo structure|repo layout|repo map|folder structure|file structure|code structure|" +
		"codebase structure|code layout|code organization|source layout|monorepo structure|workspace structure|" +
		"package structure|structure|layout|project structure & module organization|目录结构|项目结构|仓库结构|" +
		"代码结构|目录说明|文件结构|项目目录"},
	Commands: {"Commands", "常用命令", "development commands|dev commands|common commands|essential commands|" +
		"key commands|useful commands|quick commands|build commands|setup commands|project commands|core commands|" +
		"available commands|common development commands|command reference|build & test|build & run|" +
		"build & test commands|build & development commands|build, test & development commands|" +
		"build/lint/test commands|build/test commands|building & testing|building & running|命令|开发命令|" +
		"常用开发命令|常用指令|构建与测试|构建命令"},
	Forbidden: {"Forbidden", "禁止事项", "forbidden actions|prohibited|prohibited actions|prohibitions|do not|don't|" +
		"don'ts|never|never do|what not to do|things to avoid|off limits|boundaries|禁止|严禁|禁止操作|禁止行为|" +
		"不要做|红线"},
	Guardrails: {"Guardrails", "护栏", "guardrail|safeguards|stop conditions|when to stop|circuit breakers|安全护栏|" +
		"熔断|熔断规则|停止条件"},
	BeforeYouStop: {"Before you stop", "收工规则", "before stopping|before you finish|before finishing|" +
		"when you finish|when you are done|end of session|session end|ending a session|wrap up|wrapping up|handoff|" +
		"handoff rules|收工|收工前|收工流程|收尾|交接规则|结束前"},
	Testing: {"Testing", "测试", "tests|test|running tests|run tests|test commands|testing commands|" +
		"testing instructions|testing guidelines|运行测试|测试命令|单元测试"},

	Goal: {"Goal", "目标", "goals|current goal|objective|objectives|current objective|current task|" +
		"当前任务|当前目标|本轮目标|任务目标"},
	Workspace: {"Workspace", "工作区", "working tree|worktree|workspace state|git state|git status|" +
		"工作区状态|git 状态"},
	CurrentDiff: {"Current diff", "当前 diff 摘要", "diff|diff summary|current diff summary|changes|current changes|" +
		"changed files|files changed|当前 diff|diff 摘要|当前改动|改动摘要|变更摘要"},
	LastTest: {"Last passing test", "最近一次通过的测试", "last passing tests|last passed test|latest passing test|" +
		"last test|last test run|last green test|test evidence|最近通过的测试|上次通过的测试|" +
		"最后一次通过的测试|最近一次测试"},
	Blockers: {"Blockers", "已知失败 / 卡点", "blocker|blocked|known failures|known issues|" +
		"known failures / blockers|blockers / known failures|已知失败|卡点|已知失败与卡点|已知失败和卡点|已知问题|" +
		"阻塞|阻塞项"},
	NextSteps: {"Next steps", "下一步", "next step|next|next actions|up next|todo|后续步骤|下一步计划|待办"},
	NeedsHuman: {"Needs a human", "待人决定", "needs human|needs a human decision|needs human decision|" +
		"needs a decision|needs human input|open questions|decisions needed|待决定|待人工决定|待确认|需要人决定"},
	DoNotRedo:     {"Do not redo", "别返工", "don't redo|done|already done|done & verified|不要返工|勿返工|已完成"},
	VerifiedFacts: {"Verified facts", "已验证事实", "facts|已验证的事实"},
	Assumptions:   {"Assumptions", "关键假设", "key assumptions|假设"},
	RecoveryPoint: {"Recovery point", "恢复点", "rollback point|restore point|回滚点"},
	TaskRules:     {"Task rules", "任务红线", "task constraints|任务规则|任务约束"},
}

// Title is the section's heading text.
func (s Section) Title(l Language) string {
	return l.Pick(sectionNames[s].english, sectionNames[s].chinese)
}

// InCard reports whether the section belongs to STATE.md.
func (s Section) InCard() bool { return s >= Goal }

// AgentsSections lists what the root AGENTS.md must have.
func AgentsSections() []Section { return between(StartHere, BeforeYouStop) }

// RequiredCardSections lists what STATE.md must have.
func RequiredCardSections() []Section { return between(Goal, NeedsHuman) }

// CardSections lists all that STATE.md may have.
func CardSections() []Section { return between(Goal, TaskRules) }

// Field is a labelled value.
type Field int

// The fields, by section and in the order they are written.
const (
	InstallCommand Field = iota
	TestCommand
	CheckCommand
	RunCommand

	Doing
	NotDoing
	Progress // the task's status

	Branch
	BaseCommit
	Pushed
	Uncommitted

	Command
	Directory
	Result
	Time
	Notes

	Symptom
	RuledOut
	Suspect

	Choice
	Rejected
	Reason
	RevisitIf
	Supersedes
	Amends
	Status // also "Superseded by": the one line of a sealed entry that may change
)

var fieldNames = [...]names{
	InstallCommand: {"Install", "安装", "setup|install dependencies|install deps|安装依赖"},
	TestCommand: {"Test", "单测", "tests|testing|unit test|unit tests|run tests|run all tests|all tests|test all|" +
		"test command|run the tests|测试|单元测试|运行测试|测试命令|跑测试"},
	CheckCommand: {"Check", "全量检查", "checks|full check|all checks|检查|完整检查"},
	RunCommand:   {"Run", "本地启动", "start|dev|run locally|启动|运行|本地运行"},

	Doing:    {"Doing", "本轮要完成", "in scope|要完成|正在做"},
	NotDoing: {"Not doing", "本轮不做", "out of scope|non-goals|不做"},
	Progress: {"Status", "状态", "task status|任务状态"},

	Branch:      {"Branch", "分支", "current branch|当前分支"},
	BaseCommit:  {"Base commit", "基线提交", "base|commit|head|baseline|基线|基准提交"},
	Pushed:      {"Pushed", "已推送", "是否已推送|是否推送"},
	Uncommitted: {"Uncommitted", "未提交改动", "uncommitted changes|未提交|未提交的改动"},

	Command:   {"Command", "命令", "commands|cmd|test command|测试命令"},
	Directory: {"Directory", "目录", "dir|cwd|folder|working directory|工作目录|执行目录|运行目录"},
	Result:    {"Result", "结果", "results|outcome|测试结果"},
	Time:      {"Time", "时间", "when|date|timestamp|ran at|测试时间|运行时间|日期"},
	Notes:     {"Notes", "说明", "note|备注"},

	Symptom:  {"Symptom", "现象", "symptoms|症状"},
	RuledOut: {"Ruled out", "已排除", "tried|排除|已尝试"},
	Suspect:  {"Suspect", "怀疑方向", "suspects|hypothesis|怀疑"},

	Choice: {"Choice", "选择", "chosen|chose|chosen option|decision|decision outcome|决定|决策"},
	Rejected: {"Rejected", "放弃", "rejected alternatives|alternatives|alternatives considered|" +
		"alternatives rejected|否决|备选"},
	Reason:     {"Reason", "原因", "reasons|why|rationale|理由"},
	RevisitIf:  {"Revisit if", "推翻条件", "revisit|revisit when|reconsider if|重审条件"},
	Supersedes: {"Supersedes", "取代", "supersede|supercedes|推翻"},
	Amends:     {"Amends", "修订", "amend"},
	Status:     {"Status", "状态", "superseded by|superseded|amended by|被取代|已被取代|已取代|被推翻|已推翻|已被推翻"},
}

// Label is the field's name without its colon.
func (f Field) Label(l Language) string { return l.Pick(fieldNames[f].english, fieldNames[f].chinese) }

// Fields lists the fields that a section may hold.
func (s Section) Fields() []Field {
	switch s {
	case Commands, Testing:
		return between(InstallCommand, RunCommand)
	case Goal:
		return between(Doing, Progress)
	case Workspace:
		return between(Branch, Uncommitted)
	case LastTest:
		return between(Command, Notes)
	case Blockers:
		return between(Symptom, Suspect)
	}
	return nil
}

// Section returns the section of a card that holds the field, which must be one of a card's.
func (f Field) Section() Section {
	sections := CardSections()
	return sections[slices.IndexFunc(sections, func(s Section) bool { return slices.Contains(s.Fields(), f) })]
}

// RequiredTestFields lists what the last passing test must give.
func RequiredTestFields() []Field { return between(Command, Time) }

// RequiredDecisionFields lists what a decision must give.
func RequiredDecisionFields() []Field { return between(Choice, RevisitIf) }

func between[T ~int](first, last T) []T {
	all := make([]T, 0, last-first+1)
	for value := first; value <= last; value++ {
		all = append(all, value)
	}
	return all
}

// meaning is what a key names: an index into sectionNames or fieldNames.
type meaning struct {
	index int
	exact bool // the name that agentpack writes, not an alias
}

var (
	sectionIndex = sync.OnceValue(func() map[string][]meaning { return indexNames(sectionNames[:]) })
	fieldIndex   = sync.OnceValue(func() map[string][]meaning { return indexNames(fieldNames[:]) })
)

func indexNames(all []names) map[string][]meaning {
	index := make(map[string][]meaning, 12*len(all))
	for i, entry := range all {
		for position, name := range entry.keys() {
			index[name] = append(index[name], meaning{i, position < 2})
		}
	}
	return index
}
