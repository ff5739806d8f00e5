package app

import (
	"encoding/json"
	"io"

	"github.com/spf13/cobra"

	"tandem/internal/engine"
	"tandem/internal/files/output"
)

// reportFile is the JSON of --report.
type reportFile struct {
	Scenes []engine.Report `json:"scenes"`
}

func addReportFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "report", "", "write device, interop mode, timings, probes and memory to `FILE.json`")
}

func writeReport(path string, scenes ...engine.Report) error {
	if path == "" {
		return nil
	}
	return output.Write(path, func(w io.Writer) error { return writeJSON(w, reportFile{append([]engine.Report{}, scenes...)}) })
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
