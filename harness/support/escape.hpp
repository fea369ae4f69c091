#pragma once

#include <string>
#include <string_view>

namespace tor {

/// Control characters and bytes that are not UTF-8 become `\xNN`. Stored names use this form.
std::string escape_controls(std::string_view text);

/// The same, and also the marks that break a line or turn its direction, so that a name from a
/// stranger stays on its line, reads as it is and cannot drive a terminal.
std::string printable(std::string_view text);

/// A whole line of output: printable, and no command to a CI server that reads the log.
std::string inert_line(std::string_view line);

/// The same for each line of `text`. Tabs stay.
std::string inert_lines(std::string_view text);

/// The same for JSON text, by escapes that leave its value as it is.
std::string inert_json(std::string_view json);

/// Puts an apostrophe wherever a spreadsheet could start a formula in this CSV field.
std::string escape_formulas(std::string_view field);

/// Appends a JSON string. Bytes that are not UTF-8 become the text `\xNN`.
void append_json_string(std::string& out, std::string_view text);

/// Printable, and safe as text or as an attribute in XML and HTML.
std::string escape_xml(std::string_view text);

/// In single quotes, unless a shell would take it as it is.
std::string shell_word(const std::string& word);

/// Printable, and safe as text in a Markdown paragraph or table cell.
std::string escape_markdown(std::string_view text);

}  // namespace tor
