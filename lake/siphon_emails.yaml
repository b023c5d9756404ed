# A further address of an account. It counts once confirmed. The confirmation token is left out.
key: [id]
sort_key: [id]
columns:
  id: Int64
  user_id: Int64
  email: String
  confirmed_at: Nullable(Time)
