# The target tickwire_web builds share/tickwire: the pages, tickwire.js and the npm package.

# Lists what is missing, by the names of Debian's packages.
function(tickwire_missing_web_tools result)
    set(programs bash node npm ninja wasm-opt zopfli clang++-19 wasm-ld-19)
    set(packages bash nodejs npm ninja-build binaryen zopfli clang-19 lld-19)
    set(missing "")
    foreach(program package IN ZIP_LISTS programs packages)
        find_program(path_of_${program} ${program} NO_CACHE)
        if(NOT path_of_${program})
            list(APPEND missing ${package})
        endif()
    endforeach()

    set(questions -print-file-name=libc.a -print-file-name=libc++.a -print-libgcc-file-name)
    set(packages wasi-libc libc++-19-dev-wasm32 libclang-rt-19-dev-wasm32)
    foreach(question package IN ZIP_LISTS questions packages)
        execute_process(COMMAND clang++-19 --target=wasm32-wasi ${question}
            OUTPUT_VARIABLE library OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
        if(NOT library MATCHES wasm32 OR NOT EXISTS "${library}")
            list(APPEND missing ${package})
        endif()
    endforeach()
    list(JOIN missing " " missing)
    set(${result} "${missing}" PARENT_SCOPE)
endfunction()

if(NOT TICKWIRE_WEB)
    return()
endif()

tickwire_missing_web_tools(missing)
if(missing)
    message(WARNING
        "Tickwire will have no pages and no tickwire.js, for want of these Debian packages or their equivalents:\n"
        "  ${missing}\n"
        "Install them and run CMake again, or do without: -DTICKWIRE_WEB=OFF")
    return()
endif()

# The script knows when there is nothing to do.
add_custom_target(tickwire_web ALL
    COMMAND bash ${PROJECT_SOURCE_DIR}/scripts/lib/build-web.sh ${PROJECT_BINARY_DIR}
    COMMENT "Bringing Tickwire's web client and pages up to date"
    VERBATIM)
set_property(GLOBAL PROPERTY TICKWIRE_WEB_CLIENT ${PROJECT_BINARY_DIR}/share/tickwire/web/tickwire.js)
