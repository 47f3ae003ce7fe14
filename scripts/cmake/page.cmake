# tickwire_add_page(PROGRAM FOLDER)
#
# Gives a program that links tickwire::server a page to serve: the files of FOLDER, tickwire.js, and main.js if
# there is a main.ts to bundle. Each build lays them out in PROGRAM.page, beside the program. They are installed in
# share/PROGRAM/page, where a program in bin/ looks next.
function(tickwire_add_page program folder)
    get_filename_component(folder "${folder}" ABSOLUTE)
    get_property(client GLOBAL PROPERTY TICKWIRE_WEB_CLIENT)
    if(NOT TARGET ${program})
        message(FATAL_ERROR "tickwire_add_page: there is no target '${program}'")
    elseif(NOT IS_DIRECTORY "${folder}")
        message(FATAL_ERROR "tickwire_add_page: there is no folder ${folder}")
    elseif(NOT client)
        message(FATAL_ERROR "tickwire_add_page: this Tickwire has no web client. Build it with TICKWIRE_WEB on, "
            "and with the tools that it then asks for.")
    endif()
    string(FIND "${CMAKE_BINARY_DIR}/" "${folder}/" position)
    if(position EQUAL 0)
        message(FATAL_ERROR "tickwire_add_page: ${folder} holds the build tree. Give the page a folder of its own.")
    endif()

    # A script, because a command that named the program would depend on it, and the program depends on its page.
    set(output "$<TARGET_FILE:${program}>.page")
    set(script "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${program}_page-$<CONFIG>.cmake")
    file(GENERATE OUTPUT "${script}" CONTENT "
        include([[${CMAKE_CURRENT_FUNCTION_LIST_FILE}]])
        _tickwire_lay_out_page([[${folder}]] [[${client}]] [[${output}]])\n")
    add_custom_target(${program}_page COMMAND ${CMAKE_COMMAND} -P "${script}" VERBATIM)
    add_dependencies(${program} ${program}_page)
    if(TARGET tickwire_web)
        add_dependencies(${program}_page tickwire_web)
    endif()
    install(DIRECTORY "${output}/" DESTINATION "share/$<TARGET_FILE_NAME:${program}>/page")
endfunction()

function(_tickwire_lay_out_page folder client output)
    file(REMOVE_RECURSE "${output}")
    string(REGEX REPLACE "\\.js$" "-predict.js" predict "${client}")
    string(REGEX REPLACE "\\.js$" "-lobby.js" lobby "${client}")
    file(COPY "${folder}/" "${client}" "${predict}" "${lobby}" DESTINATION "${output}" NO_SOURCE_PERMISSIONS
        PATTERN *.ts EXCLUDE PATTERN node_modules EXCLUDE)
    if(NOT EXISTS "${folder}/main.ts")
        return()
    endif()

    find_program(esbuild esbuild HINTS "${folder}/node_modules/.bin" "${folder}/../node_modules/.bin")
    if(NOT esbuild)
        message(FATAL_ERROR "Bundling ${folder}/main.ts needs esbuild: apt install esbuild, or npm install esbuild")
    endif()
    # An alias also covers the paths beneath it, such as tickwire/predict, so its target is a folder.
    set(package "${output}/.tickwire")
    configure_file("${client}" "${package}/index.js" COPYONLY)
    configure_file("${predict}" "${package}/predict.js" COPYONLY)
    configure_file("${lobby}" "${package}/lobby.js" COPYONLY)
    execute_process(
        COMMAND ${esbuild} main.ts --bundle --format=esm --target=es2022 --log-level=warning
                "--alias:tickwire=${package}" "--outfile=${output}/main.js"
        WORKING_DIRECTORY "${folder}"
        RESULT_VARIABLE status)
    file(REMOVE_RECURSE "${package}")
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "esbuild could not bundle ${folder}/main.ts")
    endif()
endfunction()
