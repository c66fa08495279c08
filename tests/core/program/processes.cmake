# Tests what takes whole processes: the environment variables, and racing for one cache entry.
# PROGRAM is short_run, and WORK a folder that this script owns.
file(REMOVE_RECURSE ${WORK})
file(MAKE_DIRECTORY ${WORK})
unset(ENV{CLKIT_CACHE})

function(expect what actual wanted)
    if(NOT actual STREQUAL wanted)
        message(FATAL_ERROR "${what}: expected '${wanted}', but got '${actual}'")
    endif()
endfunction()

function(expect_files folder wanted)
    file(GLOB files ${folder}/*)
    list(LENGTH files count)
    expect("files in ${folder}" ${count} ${wanted})
endfunction()

# The commands of a pipeline run at the same time.
set(ENV{CLKIT_CACHE_DIR} ${WORK}/race)
execute_process(COMMAND ${PROGRAM} COMMAND ${PROGRAM} COMMAND ${PROGRAM} RESULTS_VARIABLE results)
expect("racing processes" "${results}" "0;0;0")
expect_files(${WORK}/race 1)

set(ENV{CLKIT_CACHE_DIR} ${WORK}/off)
execute_process(COMMAND ${CMAKE_COMMAND} -E env CLKIT_CACHE=0 ${PROGRAM} COMMAND_ERROR_IS_FATAL ANY)
expect_files(${WORK}/off 0)

if(CMAKE_HOST_SYSTEM_NAME STREQUAL Linux)
    execute_process(COMMAND ${CMAKE_COMMAND} -E env --unset=CLKIT_CACHE_DIR XDG_CACHE_HOME=${WORK}/home ${PROGRAM}
                    COMMAND_ERROR_IS_FATAL ANY)
    expect_files(${WORK}/home/clkit 1)
endif()

set(ENV{CLKIT_TRACE} ${WORK}/trace.json)
execute_process(COMMAND ${PROGRAM} COMMAND_ERROR_IS_FATAL ANY)
file(READ ${WORK}/trace.json trace)
string(JSON count LENGTH "${trace}" traceEvents)
math(EXPR last "${count} - 1")
foreach(index RANGE ${last})
    string(JSON phase GET "${trace}" traceEvents ${index} ph)
    if(phase STREQUAL X)
        string(JSON name GET "${trace}" traceEvents ${index} name)
        string(JSON track GET "${trace}" traceEvents ${index} tid)
        list(APPEND spans ${track}:${name})
    endif()
endforeach()
expect("the trace" "${spans}" "1:write;1:twice;1:twice;1:read;2:write;2:twice;2:twice;2:read")

set(ENV{CLKIT_TRACE} ${WORK}/absent/trace.json)
execute_process(COMMAND ${PROGRAM} ERROR_VARIABLE message)
string(REGEX MATCH "Cannot write CLKIT_TRACE" found "${message}")
expect("an unwritable trace" "${found}" "Cannot write CLKIT_TRACE")
