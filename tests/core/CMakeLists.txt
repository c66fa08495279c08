clkit_add_test(core
    format/program_archive_test.cpp
    launch/argument_test.cpp
    launch/dispatch_test.cpp
    launch/launch_test.cpp
    launch/parameters_test.cpp
    program/cache_test.cpp
    program/program_test.cpp
    runtime/buffer_test.cpp
    runtime/context_test.cpp
    source/build_log_test.cpp
    source/include_test.cpp
    source/shared_test.cpp
    source/texel_use_test.cpp
    support/files_test.cpp
    support/numbers_test.cpp
)
clkit_embed(test_core NAME shared_headers FOLDER source/shared)
if(CLKIT_IMAGES)
    target_sources(test_core PRIVATE runtime/queue_test.cpp runtime/texture_test.cpp)
    target_link_libraries(test_core PRIVATE clkit::clkit)
endif()

clkit_add_test(launch
    launch/any_range_test.cpp
    launch/checked_test.cpp
    launch/slice_test.cpp
    source/kernel_survey_test.cpp
)

clkit_add_test(quirks launch/overlap_test.cpp program/type_probe_test.cpp)
# PoCL runs no more launches at once than it has threads, and the test needs three.
set_tests_properties(quirks PROPERTIES ENVIRONMENT POCL_MAX_PTHREAD_COUNT=4)

# A program of its own, because the loader reads its drivers once for each process.
add_executable(open_device driver/open_device.cpp)
target_link_libraries(open_device PRIVATE clkit::core)
clkit_enable_warnings(open_device)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/no_vendors)
add_test(NAME no_driver COMMAND open_device)
set_tests_properties(no_driver PROPERTIES
    ENVIRONMENT "OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/no_vendors;OCL_ICD_FILENAMES="
    PASS_REGULAR_EXPRESSION "^0 devices\nNo OpenCL device was found. Install .*pocl-opencl-icd")

add_test(NAME unknown_device COMMAND open_device)
set_tests_properties(unknown_device PROPERTIES
    ENVIRONMENT "CLKIT_DEVICE=abacus"
    PASS_REGULAR_EXPRESSION "matches CLKIT_DEVICE=\"abacus\".*The devices are:\n  0: ")

add_executable(short_run program/short_run.cpp)
target_link_libraries(short_run PRIVATE clkit::core)
clkit_enable_warnings(short_run)
add_test(NAME processes COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:short_run>
         -DWORK=${CMAKE_CURRENT_BINARY_DIR}/processes -P ${CMAKE_CURRENT_SOURCE_DIR}/program/processes.cmake)

# Without its cache, PoCL is still compiling when the program ends.
add_executable(exit_in_flight runtime/exit_in_flight.cpp)
target_link_libraries(exit_in_flight PRIVATE clkit::core Threads::Threads)
clkit_enable_warnings(exit_in_flight)
foreach(way return made_by_thread exit_from_thread)
    add_test(NAME exit_${way} COMMAND exit_in_flight ${way})
    set_tests_properties(exit_${way} PROPERTIES ENVIRONMENT "POCL_KERNEL_CACHE=0;CLKIT_CACHE=0")
endforeach()
