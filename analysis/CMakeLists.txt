set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/report.css)
file(READ report/report.css css)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/analysis/report/style_sheet.h @ONLY
     CONTENT "inline constexpr const char* style_sheet = R\"css(@css@)css\";\n")

hcpa_library(analysis
  SOURCES counter_tables.cc job_tables.cc ladder_tables.cc losses.cc names.cc roofs.cc trace.cc
          report/element.cc report/label_placer.cc report/log_chart.cc report/report.cc
          report/rooflines.cc report/timeline.cc
  LINK hcpa_scheduler pugixml::pugixml)
