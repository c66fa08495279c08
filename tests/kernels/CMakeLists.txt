# The headers in kernels/clkit, which users include in their own kernels.
clkit_add_test(atomics atomics_test.cpp)
clkit_add_test(warp warp_test.cpp)

# Each test includes its kernels as a string literal, so the executable runs on any machine.
foreach(area atomics warp)
    file(READ ${area}.cl source)
    file(CONFIGURE OUTPUT ${area}_source.inc CONTENT "R\"cl(@source@)cl\"" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${area}.cl)
    target_include_directories(test_${area} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
