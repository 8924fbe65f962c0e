package merge

import "github.com/agenthue/agenthue/internal/run/format/jsonscan"

// ScanTask reads the input of a call that starts an agent. Several hosts give its
// fields the same names.
func ScanTask(input string) (task *Task, prompt string) {
	task = &Task{}
	s := jsonscan.New(input)
	for key := range s.Fields {
		switch key {
		case "prompt":
			prompt = s.Text()
		case "name":
			task.Name = s.Text()
		case "subagent_type":
			task.Type = s.Text()
		case "description":
			task.Description = s.Text()
		case "resume":
			task.ID = s.Text()
		case "run_in_background":
			task.IsBackground = s.Bool()
		}
	}
	return task, prompt
}
