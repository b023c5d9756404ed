#include "sources/addresses.h"

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"
#include "notes/reference.h"

namespace weft {

std::string InstanceUrl(const std::string& given) {
  const std::optional<Url> url = ParseUrl(given.find("://") == std::string::npos ? "https://" + given : given);
  if (!url) throw Error({.what = "GitLab's URL is not a web address", .fix = "write it as https://gitlab.example.com"});
  return url->origin + url->path.substr(0, url->path.rfind("/api/v4"));
}

std::string GivenPath(const std::string& given, const std::string& instance) {
  const std::string root = ParseUrl(instance).value_or(Url()).path;
  std::string_view path = Trim(given);
  const std::optional<Url> url = ParseUrl(std::string(path));
  if (url) path = std::string_view(url->path).substr(0, url->path.find("/-/"));
  if (url && path.starts_with(root + "/")) path.remove_prefix(root.size());
  if (url && path.starts_with("/groups/")) path.remove_prefix(7);
  if (path.starts_with('/')) path.remove_prefix(1);
  if (path.ends_with('/')) path.remove_suffix(1);
  if (path.ends_with(".git")) path.remove_suffix(4);
  if (IsPath(path)) return std::string(path);
  throw Error({.what = "the path given is not a group's or project's full path",
               .cause = "that is names of letters, digits, _ . and -, joined by /",
               .fix = "write it as in its address: group/project, or group/subgroup/project"});
}

}  // namespace weft
