#include "analysis/report/label_placer.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

namespace hcpa {
namespace {

bool continues_a_character(char byte) { return (byte & 0xc0) == 0x80; }

double width_of(char byte) {
  if (continues_a_character(byte)) return 0;
  if ((byte & 0x80) != 0 || std::string_view("mwMW%@").find(byte) != std::string_view::npos)
    return 12;
  if (std::string_view(" iljtf.,:;()/-").find(byte) != std::string_view::npos) return 4.4;
  return std::isupper(byte) ? 9 : 7.2;
}

}  // namespace

double text_width(const std::string& text) {
  double width = 0;
  for (const char byte : text) width += width_of(byte);
  return width;
}

std::string shortened(const std::string& text, double width) {
  if (text_width(text) <= width) return text;
  size_t length = 0;
  for (double used = text_width("…"); (used += width_of(text[length])) <= width;) ++length;
  return text.substr(0, length) + "…";
}

void LabelPlacer::prefer_clear(Pixel from, Pixel to) {
  const int steps = 1 + static_cast<int>(std::hypot(to.x - from.x, to.y - from.y) / 6);
  for (int step = 0; step <= steps; ++step) {
    on_lines_.push_back(
        {from.x + (to.x - from.x) * step / steps, from.y + (to.y - from.y) * step / steps});
  }
}

bool LabelPlacer::is_free(const Box& box) const {
  if (box.left < frame_.left || box.right > frame_.right || box.top < frame_.top ||
      box.bottom > frame_.bottom)
    return false;
  return std::none_of(taken_.begin(), taken_.end(), [&](const Box& other) {
    return box.left < other.right && other.left < box.right && box.top < other.bottom &&
           other.top < box.bottom;
  });
}

int LabelPlacer::lines_crossed(const Box& box) const {
  return static_cast<int>(std::count_if(on_lines_.begin(), on_lines_.end(), [&](Pixel point) {
    return point.x > box.left && point.x < box.right && point.y > box.top && point.y < box.bottom;
  }));
}

std::optional<Box> LabelPlacer::beside(Pixel anchor, double width) {
  constexpr int directions = 16;
  std::optional<Box> best;
  double least_cost = INFINITY;
  for (int distance = 8; distance < 240 && distance < least_cost; distance += 6) {
    for (int direction = 0; direction < directions; ++direction) {
      const double dx = std::cos(2 * std::numbers::pi * direction / directions);
      const double dy = std::sin(2 * std::numbers::pi * direction / directions);
      const double left =
          anchor.x + distance * dx + (std::clamp(2 * dx, -1.0, 1.0) - 1) * width / 2;
      const double top = anchor.y + distance * dy + (dy - 1) * text_height / 2;
      const Box box{left, top, left + width, top + text_height};
      if (!is_free(box)) continue;
      const double cost = distance + 6 * lines_crossed(box);
      if (cost < least_cost) std::tie(best, least_cost) = std::pair(box, cost);
    }
  }
  if (best) keep_clear(*best);
  return best;
}

std::optional<Pixel> LabelPlacer::along(Pixel from, Pixel to, double width, bool from_the_end) {
  const double length = std::hypot(to.x - from.x, to.y - from.y);
  const Pixel unit{(to.x - from.x) / length, (to.y - from.y) / length};
  const auto at = [&](double forward, double up) {
    return Pixel{from.x + forward * unit.x + up * unit.y, from.y + forward * unit.y - up * unit.x};
  };
  std::optional<Pixel> best;
  std::vector<Box> best_boxes;
  double least_cost = INFINITY;
  // Above the line, or else below it. A slanted label is covered by a chain of squares.
  for (const double up : {4.0, -text_height}) {
    for (int offset = 6; offset + width < length; offset += 6) {
      const double start = from_the_end ? length - width - offset : offset;
      std::vector<Box> boxes;
      double cost = offset + (up < 0 ? 150 : 0);
      for (int forward = 4; forward < width; forward += 6) {
        const Pixel centre = at(start + forward, up + 4.5);
        boxes.push_back({centre.x - 7, centre.y - 7, centre.x + 7, centre.y + 7});
        cost += 40 * lines_crossed({centre.x - 4, centre.y - 4, centre.x + 4, centre.y + 4});
      }
      if (cost >= least_cost ||
          !std::all_of(boxes.begin(), boxes.end(), [&](const Box& box) { return is_free(box); }))
        continue;
      std::tie(best, best_boxes, least_cost) = std::tuple(at(start, up), boxes, cost);
    }
  }
  taken_.insert(taken_.end(), best_boxes.begin(), best_boxes.end());
  return best;
}

}  // namespace hcpa
