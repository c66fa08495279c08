clkit_add_test(chains frame_test.cpp header_test.cpp lut_test.cpp plan_test.cpp random_chain_test.cpp steps_test.cpp warp_test.cpp)
target_link_libraries(test_chains PRIVATE clkit_test_shim)
