if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    clkit_add_test(every_kernel codec_kernels_test.cpp every_kernel_test.cpp kernel_coverage.cpp)
    target_link_libraries(test_every_kernel PRIVATE ${CMAKE_DL_LIBS})
    # kernel_coverage.cpp looks a function of the loader up, so the linker must not drop the loader.
    target_link_options(test_every_kernel PRIVATE LINKER:--no-as-needed)
else()
    clkit_add_skipped_test(every_kernel "it needs Linux")
endif()
