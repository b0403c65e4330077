#include "hcpactl/report_files.h"

#include "analysis/report/report.h"
#include "common/error.h"
#include "common/output_file.h"
#include "common/results/json.h"

namespace hcpa {

using std::filesystem::path;

void prepare_report_folder(const std::string& folder) {
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (failure) throw InputError("cannot make the folder {}: {}", folder, failure.message());
  for (const char* name : {"results.json", "report.html", "roofline.svg"})
    check_writable(path(folder) / name);
}

void write_report(const Results& results, const std::string& folder) {
  write_whole_file(path(folder) / "report.html", report_html(results));
  write_whole_file(path(folder) / "roofline.svg", roofline_svg(results));
}

void write_results(const Results& results, const std::string& folder) {
  write_whole_file(path(folder) / "results.json", results_to_json(results));
}

}  // namespace hcpa
