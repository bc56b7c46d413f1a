#!/usr/bin/env bash
# Makes the gateway's certificate on first use and near its expiry, and sets the password of admin.
set -euo pipefail
if ! openssl x509 -checkend 2592000 -noout -in cert.pem &>/dev/null; then
  openssl req -x509 -newkey rsa:2048 -nodes -days 365 -keyout key.pem -out cert.pem \
    -subj /CN=localhost -addext subjectAltName=DNS:localhost,IP:127.0.0.1
fi
sluice passwd --file users.txt admin <<<"$SLUICE_PASSWORD"
