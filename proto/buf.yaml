version: v2
lint:
  use: [STANDARD]
breaking:
  # WIRE alone lets two fields of one type swap their numbers.
  use: [WIRE_JSON]
