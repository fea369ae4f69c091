# Compiles the pages in PAGES_DIR into the C++ file OUTPUT.
file(GLOB pages "${PAGES_DIR}/*.md")
set(code "#include \"codec/pages/spec.hpp\"\n\nstd::vector<tor::PageText> tor::built_in_pages() {\n  return {\n")
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  file(READ "${page}" text)
  string(APPEND code "    {\"${name}\", \"docs/formats/${name}.md\", R\"tor_page(${text})tor_page\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "${code}  };\n}\n")
