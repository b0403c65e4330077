#pragma once

#include <optional>
#include <string>
#include <vector>

namespace hcpa {

// In pixels, with y growing downwards.
struct Pixel {
  double x = 0;
  double y = 0;
};

struct Box {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;
};

inline constexpr double text_height = 14;

// An upper estimate for 12-pixel text, since the reader's browser picks the font.
double text_width(const std::string& text);
// Cuts the text, with an ellipsis, so that it fits `width`.
std::string shortened(const std::string& text, double width);

// Finds room for labels, so that none covers another or a marker, or leaves the frame.
class LabelPlacer {
 public:
  explicit LabelPlacer(const Box& frame) : frame_(frame) {}

  void keep_clear(const Box& box) { taken_.push_back(box); }
  // A label crosses a line only if there is no room nearby.
  void prefer_clear(Pixel from, Pixel to);

  // The free box nearest to `anchor`.
  std::optional<Box> beside(Pixel anchor, double width);
  // Where the baseline starts of a label that lies on the line, as near `from` as there is room.
  std::optional<Pixel> along(Pixel from, Pixel to, double width, bool from_the_end);

 private:
  bool is_free(const Box& box) const;
  int lines_crossed(const Box& box) const;

  Box frame_;
  std::vector<Box> taken_;
  std::vector<Pixel> on_lines_;
};

}  // namespace hcpa
