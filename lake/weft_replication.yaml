# How far `weft replicate` has come: one row for each database, one for each table, and those named "versions" and "derived".
key: [name]
sort_key: [name]
columns:
  name: String
  source: String  # Which database it is; for a table, what was copied.
  slot: String
  position: Int64  # In the write-ahead log; for "versions", the highest that may have been used.
  saved_at: Time
  retained_bytes: Int64
  problem: String
