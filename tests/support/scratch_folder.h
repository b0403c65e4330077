#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace hcpa {

// An empty folder that is removed with all that a test put in it.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::string path(const std::string& name = "") const { return root_ / name; }
  // Returns the file's path.
  std::string write(const std::string& name, const std::string& bytes) const;
  std::string read(const std::string& name) const;
  std::vector<std::string> names() const;

 private:
  std::filesystem::path root_;
};

}  // namespace hcpa
