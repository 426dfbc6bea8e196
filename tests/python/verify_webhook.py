"""Verifies the delivery on standard input with the secret given, as a receiver would."""

import json
import sys

from standardwebhooks import Webhook

delivery = json.load(sys.stdin)
Webhook(sys.argv[1]).verify(delivery["body"], delivery["headers"])
