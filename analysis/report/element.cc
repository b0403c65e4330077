#include "analysis/report/element.h"

#include <fmt/format.h>

#include <cmath>
#include <sstream>

#include "common/text/printable.h"

namespace hcpa {

void Element::set(Attributes attributes) const {
  pugi::xml_node node = node_;
  for (const auto& [name, value] : attributes) {
    const double* number = std::get_if<double>(&value);
    const std::string text = number ? fmt::format("{}", std::round(*number * 100) / 100)
                                    : printable(std::get<std::string>(value));
    node.append_attribute(name).set_value(text.c_str());
  }
}

Element Element::add(const char* tag, Attributes attributes) const {
  const Element child(pugi::xml_node(node_).append_child(tag));
  child.set(attributes);
  return child;
}

Element Element::add(const char* tag, const std::string& text, Attributes attributes) const {
  const Element child = add(tag, attributes);
  child.node_.text().set(printable(text).c_str());
  return child;
}

Element Element::svg(double width, double height) const {
  const Element drawing =
      add("svg", {{"xmlns", "http://www.w3.org/2000/svg"},
                  {"width", width},
                  {"height", height},
                  {"viewBox", fmt::format("0 0 {} {}", width, height)},
                  {"font-family", "Liberation Sans, Arial, Helvetica, sans-serif"},
                  {"font-size", 12.0},
                  {"fill", "#1f2933"}});
  drawing.add("rect", {{"width", width}, {"height", height}, {"fill", "white"}});
  return drawing;
}

std::string to_text(const pugi::xml_document& document) {
  std::ostringstream text;
  document.save(
      text, "",
      pugi::format_raw | pugi::format_no_declaration | pugi::format_no_empty_element_tags);
  return text.str() + "\n";
}

}  // namespace hcpa
