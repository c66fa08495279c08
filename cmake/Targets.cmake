# Settings that the project's own targets share.

function(clkit_enable_warnings target)
    if(MSVC)
        set(flags /W4 $<$<BOOL:${CLKIT_WERROR}>:/WX>)
    else()
        set(flags -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                  -Wno-missing-field-initializers -Wno-ignored-attributes $<$<BOOL:${CLKIT_WERROR}>:-Werror>)
    endif()
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
endfunction()

# Most of the time to compile or lint a file goes into the same headers.
set(CLKIT_BATCH_SIZE 16 CACHE STRING "How many files are compiled as one; 0 for all of a target's")
mark_as_advanced(CLKIT_BATCH_SIZE)
function(clkit_compile_in_batches)
    set_target_properties(${ARGN} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${CLKIT_BATCH_SIZE})
    # Without optimization, a batch has more sections than Windows's ordinary object format holds.
    foreach(target IN LISTS ARGN)
        target_compile_options(${target} PRIVATE $<$<BOOL:${MSVC}>:/bigobj> $<$<BOOL:${MINGW}>:-Wa,-mbig-obj>)
    endforeach()
endfunction()

# A library that users link as clkit::<export_name>.
function(clkit_add_library target export_name)
    add_library(${target} ${ARGN})
    add_library(clkit::${export_name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES
        EXPORT_NAME ${export_name}
        VERSION ${PROJECT_VERSION}
        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
        POSITION_INDEPENDENT_CODE ON
        WINDOWS_EXPORT_ALL_SYMBOLS ON
        INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_include_directories(${target}
        PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
        PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:fmt::fmt-header-only> $<BUILD_INTERFACE:clkit_bindings>)
    target_compile_definitions(${target} PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
    clkit_enable_warnings(${target})
    clkit_compile_in_batches(${target})
endfunction()
