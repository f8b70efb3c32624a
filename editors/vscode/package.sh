#!/bin/sh
# Installs the locked dependencies, checks the types and writes agentpack.vsix beside this file.
set -eu
cd "$(dirname "$0")"
npm ci --ignore-scripts --no-audit --no-fund
npm run check
npm run package
