# Usage: cmake -DFILES=LIST -DOUTPUT=FILE -P embed.cmake
# Writes the definition of `console_page_files`.
set(entries "")
foreach(path IN LISTS FILES)
    get_filename_component(name "${path}" NAME)
    file(READ "${path}" digits HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${digits}")
    string(APPEND entries "        {\"${name}\", \"${escaped}\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"services/console/page_files.hpp\"

std::map<std::string_view, std::string_view> tickwire::console_page_files() {
    return {
${entries}    };
}
")
