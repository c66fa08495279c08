clkit_add_test(compose
    compose/by_key_test.cpp
    compose/counted_test.cpp
    compose/expression_test.cpp
    compose/gather_test.cpp
    compose/merge_test.cpp
    compose/narrow_test.cpp
    compose/operator_test.cpp
    compose/partition_test.cpp
    compose/random_test.cpp
    compose/rank_test.cpp
    compose/reduction_loads_test.cpp
    compose/search_test.cpp
    compose/segments_test.cpp
)
clkit_add_test(copy copy/copy_test.cpp)
clkit_add_test(histogram histogram/histogram_test.cpp)
clkit_add_test(scan scan/scan_test.cpp)
clkit_add_test(sort
    sort/cpu/cpu_sort_test.cpp
    sort/nvidia/nvidia_sort_test.cpp
    sort/small_sort_test.cpp
    sort/sort_test.cpp
    sort/sorter_test.cpp
    sort/sub_group_test.cpp
)
