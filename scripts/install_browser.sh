#!/bin/sh
# Makes sure that the browser tests have a Chromium: the system's, or else Playwright's own.
# Usage: install_browser.sh PYTHON
set -eu

if command -v chromium >/dev/null; then
    exit 0
fi
if [ "$(id -u)" = 0 ] && [ -f /etc/debian_version ] && ! grep -qi ubuntu /etc/os-release; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core curl
else
    "$1" -m playwright install chromium
fi
