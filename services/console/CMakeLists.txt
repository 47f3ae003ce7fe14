find_package(OpenSSL REQUIRED)

# The page is compiled into the library, so that a game's own program has it wherever that program is put.
set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
set(bundled ${CMAKE_CURRENT_BINARY_DIR}/page)
file(GLOB page_sources CONFIGURE_DEPENDS ${page}/*)
find_program(TICKWIRE_ESBUILD esbuild)
if(TICKWIRE_ESBUILD)
    set(page_files ${page}/index.html ${page}/icon.svg ${bundled}/main.js ${bundled}/style.css)
    set(bundle COMMAND ${TICKWIRE_ESBUILD} ${page}/main.ts ${page}/style.css --bundle --minify --format=esm
               --target=es2022 --log-level=error --outdir=${bundled})
else()
    message(WARNING "Tickwire's console will have no page, for want of esbuild: apt install esbuild")
endif()
add_custom_command(
    OUTPUT page_files.cpp
    ${bundle}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${page_files}" -DOUTPUT=page_files.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS ${page_sources} embed.cmake
    COMMENT "Bundling the console's page"
    VERBATIM)

tickwire_library(console HEADERS protobuf
    SOURCES
        console.cpp credentials.cpp page_message.cpp
        survey/deployment.cpp survey/overview.cpp survey/survey_agent.cpp
        watch/cost_meter.cpp watch/room_mirror.cpp watch/state_view.cpp watch/value_text.cpp
        ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp
    PUBLIC tickwire_gateway tickwire_hosting
    PRIVATE tickwire_runtime tickwire_boost OpenSSL::Crypto)
