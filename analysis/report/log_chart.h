#pragma once

#include <optional>
#include <vector>

#include "analysis/report/element.h"

namespace hcpa {

// A chart with logarithmic axes, whose lines and series carry their own labels.
struct LogChart {
  static constexpr double width = 680;
  static constexpr double height = 480;

  struct Point {
    double x = 0;
    double y = 0;
    std::string tooltip;
    bool flagged = false;
  };
  struct Line {
    std::string label;
    Point from;
    Point to;
    bool faint = false;
  };
  // Its last point is drawn solid, and gets the label.
  struct Series {
    std::string label;
    std::vector<Point> points;
    bool muted = false;
    std::optional<size_t> colour;  // The same number gives the same colour in every chart.
  };

  std::string title;
  std::string x_title;
  std::string y_title;
  Point least;  // The corners of the plot.
  Point most;
  std::vector<Line> lines;
  std::vector<Series> series;

  // Draws it in `parent`, from (0, 0) to (width, height).
  void draw(const Element& parent) const;
};

}  // namespace hcpa
