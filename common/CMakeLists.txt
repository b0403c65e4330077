hcpa_library(common
  SOURCES child_process.cc file.cc json_text.cc mapping.cc option_list.cc output_file.cc parallel.cc
          pause_watch.cc shape.cc units.cc version.cc
          matrix/checksum.cc matrix/digest.cc matrix/exact_rows.cc matrix/generator.cc matrix/matrix.cc
          matrix/files/cell_kinds.cc matrix/files/content_lines.cc matrix/files/delimiter.cc
          matrix/files/octave_header.cc matrix/files/unpacked.cc
          matrix/files/matrix_file.cc matrix/files/matrix_market.cc matrix/files/npy.cc
          matrix/files/npy_header.cc matrix/files/text.cc matrix/files/text_layout.cc
          matrix/rounding.cc matrix/row_source.cc matrix/subnormals.cc matrix/verifier.cc
          matrix/verifier_in_place.cc matrix/verifier_rows.cc
          results/json.cc results/results.cc text/cells.cc text/line_reader.cc text/number.cc
          text/printable.cc
  LINK fmt::fmt nlohmann_json::nlohmann_json Threads::Threads ZLIB::ZLIB ${CSV_LIBRARY})
set_source_files_properties(version.cc PROPERTIES
  COMPILE_DEFINITIONS HCPA_VERSION="${PROJECT_VERSION}")
hcpa_for_shared_library(hcpa_common)
