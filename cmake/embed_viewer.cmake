# Compiles viewer.html, viewer.css and viewer.js in VIEWER_DIR into the C++ file OUTPUT.
set(code "#include \"harness/jobs/show/viewer.hpp\"\n")
foreach(kind html css js)
  file(READ "${VIEWER_DIR}/viewer.${kind}" text)
  string(APPEND code "\nconst std::string_view tor::show::viewer_${kind} = R\"tor_text(${text})tor_text\";\n")
endforeach()
file(WRITE "${OUTPUT}" "${code}")
