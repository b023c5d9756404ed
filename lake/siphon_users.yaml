# An account.
key: [id]
sort_key: [id]
columns:
  id: Int64
  email: String
  created_at: Nullable(Time)
  updated_at: Nullable(Time)
  name: String
  admin: Bool
  username: String
  state: String
  avatar: Nullable(String)
  public_email: Nullable(String)
  external: Bool
  auditor: Bool
  last_activity_on: Nullable(Date32)
  preferred_language: Nullable(String)
  private_profile: Bool
  commit_email: Nullable(String)
  first_name: String
  last_name: String
  user_type: Int8
  organization_id: Int64
enums:
  user_type: {0: human, 1: support_bot, 2: alert_bot, 3: visual_review_bot, 4: service_user, 5: ghost, 6: project_bot,
    8: security_bot, 9: automation_bot, 10: security_policy_bot, 11: admin_bot, 13: service_account, 15: placeholder,
    16: duo_code_review_bot, 17: import_user}
