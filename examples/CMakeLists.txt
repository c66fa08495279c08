function(clkit_add_example name library)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE ${library})
    clkit_enable_warnings(${name})
endfunction()

# Each example also runs as a test, which passes if its output matches `expected`.
function(clkit_test_example name expected)
    if(CLKIT_TESTS)
        add_test(NAME example_${name} COMMAND ${name} ${ARGN})
        set_tests_properties(example_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
    endif()
endfunction()

clkit_add_example(first_kernel clkit::core)
clkit_test_example(first_kernel "^2 4 6 on ")

clkit_add_example(cull_and_sort clkit::core)
clkit_test_example(cull_and_sort "Drawing [1-9][0-9]* of 100000 particles, back to front")

clkit_add_example(neighbours clkit::core)
clkit_test_example(neighbours "has 12 neighbours on average. The busiest has 31, and the host counts 31")

clkit_add_example(top_ten clkit::core)
clkit_test_example(top_ten "1. Customer 0 spent 82643185 cents.*10. Customer 14 spent 54474352 cents")

clkit_add_example(bounce clkit::core)
clkit_embed(bounce NAME bounce_kernels FOLDER kernels FILES ball.h bounce.cl)
clkit_test_example(bounce "^Bounces: 6, .*Bounces: [23], .*Bounces: 1, ")

clkit_add_example(pipeline clkit::core)
clkit_test_example(pipeline "^Tripled 16777216")

if(CLKIT_IMAGES)
    clkit_add_example(render_scene clkit::clkit)
    clkit_embed(render_scene NAME scene_kernels FOLDER kernels FILES scene.cl)
    clkit_test_example(render_scene "Wrote scene.png" scene.png)

    clkit_add_example(splat clkit::clkit)
    clkit_test_example(splat "Wrote splat.png" splat.png 0.2)

    clkit_add_example(video clkit::clkit)
    clkit_test_example(video "Showed 30 of 30 frames")

    foreach(name photo_filter desaturate)
        clkit_add_example(${name} clkit::clkit)
        clkit_test_example(${name} "Wrote ${name}.png" scene.png ${name}.png)
    endforeach()
    if(CLKIT_TESTS)
        set_tests_properties(example_render_scene PROPERTIES FIXTURES_SETUP scene)
        set_tests_properties(example_photo_filter example_desaturate PROPERTIES FIXTURES_REQUIRED scene)
    endif()
endif()
