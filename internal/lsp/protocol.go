package lsp

// The parts of the Language Server Protocol 3.17 that we use, under its names.

// object is a JSON object that we only write, and that is not worth a type.
type object = map[string]any

const (
	codeServerNotInitialized = -32002

	syncIncremental = 2
	fileChanged     = 2 // as against created or deleted

	severityError   = 1
	severityWarning = 2

	messageError = 1
	messageInfo  = 3

	kindQuickFix = "quickfix"
	kindFixAll   = "source.fixAll.agentpack"
)

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type textRange struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type diagnostic struct {
	Range    textRange `json:"range"`
	Severity int       `json:"severity"`
	Code     string    `json:"code,omitempty"`
	Source   string    `json:"source"`
	Message  string    `json:"message"`
}

type publishParams struct {
	URI         string       `json:"uri"`
	Version     *int         `json:"version,omitempty"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

type textEdit struct {
	Range   textRange `json:"range"`
	NewText string    `json:"newText"`
}

type codeAction struct {
	Title       string       `json:"title"`
	Kind        string       `json:"kind"`
	Diagnostics []diagnostic `json:"diagnostics,omitempty"`
	IsPreferred bool         `json:"isPreferred,omitempty"`
	Edit        object       `json:"edit"`
}

type clientCapabilities struct {
	General struct {
		PositionEncodings []encoding
	}
	Workspace struct {
		WorkspaceEdit struct {
			DocumentChanges    bool
			ResourceOperations []string
		}
		DidChangeWatchedFiles struct {
			DynamicRegistration bool
		}
	}
	TextDocument struct {
		Hover struct {
			ContentFormat []string
		}
	}
}

// params has the fields of every method that we handle; each method reads its own.
type params struct {
	Capabilities clientCapabilities
	TextDocument struct {
		URI     string
		Version int
		Text    string
	}
	ContentChanges []contentChange
	Position       position
	Range          textRange
	Context        struct{ Only []string }
	Changes        []fileEvent
}

type contentChange struct {
	Range *textRange // nil replaces the whole text
	Text  string
}

type fileEvent struct {
	URI  string
	Type int
}
