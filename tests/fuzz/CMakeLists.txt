# libFuzzer targets, as <build>/fuzz_<name>. Without CLKIT_FUZZ they are not built, but they keep their compile
# commands, so clang-tidy still compiles and checks them.
foreach(name archive build_log images includes jpeg_scans steps tuning)
    add_executable(fuzz_${name} ${name}_fuzz.cpp)
    set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(fuzz_${name} PRIVATE clkit_commands)
    clkit_enable_warnings(fuzz_${name})
    if(CLKIT_FUZZ)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        set_target_properties(fuzz_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endforeach()

if(CLKIT_FUZZ)
    # stb_image lets damaged coefficients overflow, which only spoils pixels. ASan still watches it.
    set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/image/codec/stb_decode.cpp TARGET_DIRECTORY clkit
        APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=undefined)
endif()
