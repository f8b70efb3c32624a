package clients

import (
	"encoding/json"
	"fmt"
	"net/http"
)

// anthropicEvents streams a step in the Messages API, for Claude Code and opencode.
func anthropicEvents(step Step, number int, model any) []object {
	usage := object{"input_tokens": step.Tokens, "output_tokens": 1}
	events := []object{{"type": "message_start", "message": object{
		"id": fmt.Sprint("msg_", number), "type": "message", "role": "assistant",
		"model": model, "content": []any{}, "usage": usage,
	}}}
	index, stop := 0, "end_turn"
	addBlock := func(empty, delta object) {
		events = append(events,
			object{"type": "content_block_start", "index": index, "content_block": empty},
			object{"type": "content_block_delta", "index": index, "delta": delta},
			object{"type": "content_block_stop", "index": index})
		index++
	}
	if step.Text != "" {
		addBlock(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": step.Text})
	}
	for i, call := range step.Calls {
		addBlock(object{"type": "tool_use", "id": callID(number, i), "name": call.Tool, "input": object{}},
			object{"type": "input_json_delta", "partial_json": toJSON(call.Input)})
		stop = "tool_use"
	}
	return append(events,
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		object{"type": "message_stop"})
}

// openAIEvents streams a step in the Responses API, for Codex.
func openAIEvents(step Step, number int) []object {
	var events []object
	addItem := func(item object) { events = append(events, object{"type": "response.output_item.done", "item": item}) }
	if step.Text != "" {
		content := []object{{"type": "output_text", "text": step.Text}}
		addItem(object{"type": "message", "role": "assistant", "content": content})
	}
	for i, call := range step.Calls {
		id := callID(number, i)
		if text, isFree := call.Input.(string); isFree {
			addItem(object{"type": "custom_tool_call", "call_id": id, "name": call.Tool, "input": text})
		} else {
			addItem(object{"type": "function_call", "call_id": id, "name": call.Tool, "arguments": toJSON(call.Input)})
		}
	}
	return append(events, object{"type": "response.completed", "response": object{
		"id":    fmt.Sprint("resp_", number),
		"usage": object{"input_tokens": step.Tokens, "output_tokens": 0, "total_tokens": step.Tokens},
	}})
}

// geminiAnswer is a step in the generateContent API, streamed or not.
func geminiAnswer(step Step) object {
	var parts []object
	if step.Text != "" {
		parts = append(parts, object{"text": step.Text})
	}
	for _, call := range step.Calls {
		parts = append(parts, object{"functionCall": object{"name": call.Tool, "args": call.Input}})
	}
	return object{
		"candidates":    []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": step.Tokens, "totalTokenCount": step.Tokens},
	}
}

func callID(answer, call int) string { return fmt.Sprintf("call_%d_%d", answer, call) }

// A write fails only when the client has gone, which its Result shows.
func writeEvents(w http.ResponseWriter, events []object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, ok := event["type"]; ok {
			_, _ = fmt.Fprintf(w, "event: %s\n", name)
		}
		_, _ = fmt.Fprintf(w, "data: %s\n\n", toJSON(event))
	}
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = fmt.Fprint(w, toJSON(body))
}

func toJSON(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // a mistake in the test's script
	}
	return string(data)
}
