version: 2
project_name: agentpack

builds:
  # The version comes from Go's build info, so there is no -X flag. -buildvcs=true
  # fails the build where it could not be recorded.
  - env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, docs/*.md]

checksum:
  name_template: checksums.txt

changelog:
  disable: true
