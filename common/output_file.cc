#include "common/output_file.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/error.h"

namespace hcpa {

namespace fs = std::filesystem;

void check_writable(const fs::path& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    throw InputError("cannot write {}: it is not a regular file", path.string());
  }
  const fs::path folder = path.parent_path() / ".";
  if (access(folder.c_str(), W_OK | X_OK) != 0) {
    throw InputError("cannot write {}: {}", path.string(), errno_text());
  }
}

void write_whole_file(const fs::path& path, const std::function<void(File&)>& fill) {
  check_writable(path);
  // A symbolic link stays a link, and its target gets the new contents.
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  const fs::path draft = target.parent_path() / fmt::format(".hcpa-{}.part", gettid());
  const int descriptor =
      open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
  if (descriptor < 0) throw Error("cannot write {}: {}", path.string(), errno_text());
  try {
    File file(descriptor, path);
    fill(file);
    fs::rename(draft, target);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

void write_whole_file(const fs::path& path, std::string_view text) {
  write_whole_file(path, [&](File& file) { file.write(text); });
}

}  // namespace hcpa
