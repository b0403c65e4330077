#pragma once

#include <pugixml.hpp>

#include <string>
#include <variant>

namespace hcpa {

// An element of an HTML or SVG document. Text only ever goes in as text.
class Element {
 public:
  using Attributes =
      std::initializer_list<std::pair<const char*, std::variant<double, std::string>>>;

  explicit Element(pugi::xml_node node) : node_(node) {}

  // Each returns the new child.
  Element add(const char* tag, Attributes attributes = {}) const;
  Element add(const char* tag, const std::string& text, Attributes attributes) const;
  Element text(const char* tag, const std::string& text) const { return add(tag, text, {}); }
  // A drawing of that size, which shrinks with the page.
  Element svg(double width, double height) const;

  void set(Attributes attributes) const;

 private:
  pugi::xml_node node_;
};

std::string to_text(const pugi::xml_document& document);

}  // namespace hcpa
