// SELECT customer, SUM(cents) FROM sales WHERE NOT is_returned GROUP BY customer ORDER BY 2 DESC LIMIT 10
// It needs no kernel. The numbers of rows and of groups stay on the device, so the host waits only at the
// end.
#include <clkit/clkit.hpp>

#include <cstdint>
#include <iostream>
#include <random>
#include <vector>

namespace {

struct Sales {
    std::vector<std::uint32_t> customers;
    std::vector<std::uint32_t> cents;
    std::vector<std::uint8_t> is_returned;
};

/// A customer with a lower number buys more often.
Sales make_sales(std::size_t rows) {
    std::mt19937 random;
    Sales sales;
    for (std::size_t row = 0; row < rows; ++row) {
        const auto known = 1 + random() % 5000;
        sales.customers.push_back(static_cast<std::uint32_t>(random() % known));
        sales.cents.push_back(static_cast<std::uint32_t>(random() % 100'000));
        sales.is_returned.push_back(random() % 10 == 0 ? 1 : 0);
    }
    return sales;
}

}  // namespace

int main() try {
    constexpr std::size_t rows = 1'000'000;
    constexpr std::size_t limit = 10;
    const Sales sales = make_sales(rows);
    const clkit::Context context;
    const clkit::Buffer all_customers{context, sales.customers};
    const clkit::Buffer all_cents{context, sales.cents};
    const clkit::Buffer is_returned{context, sales.is_returned};

    const clkit::Buffer<std::uint32_t> customers{context, rows};
    const clkit::Buffer<std::uint32_t> cents{context, rows};
    const clkit::Buffer<std::uint32_t> kept{context, 1};
    const clkit::Expression<int> is_kept{"!is_returned", {{"is_returned", is_returned}}};
    clkit::compact(all_customers, is_kept, customers, kept);
    clkit::compact(all_cents, is_kept, cents, kept);

    const clkit::Buffer<std::uint32_t> distinct{context, rows};
    const clkit::Buffer<std::uint64_t> totals{context, rows};
    const clkit::Buffer<std::uint32_t> groups{context, 1};
    clkit::sort(customers, cents, {.count = kept});
    clkit::reduce_by_key(clkit::counted(customers, kept), cents, distinct, totals, groups);

    const clkit::Buffer<std::uint64_t> best_totals{context, limit};
    const clkit::Buffer<std::uint32_t> where{context, limit};
    const clkit::Buffer<std::uint32_t> best_customers{context, limit};
    const clkit::Buffer<std::uint32_t> found{context, 1};
    clkit::top_k(clkit::counted(totals, groups), best_totals, where, {.found = found});
    clkit::gather(distinct, clkit::counted(where, found), best_customers);

    const std::vector<std::uint32_t> names = best_customers.slice(0, found.read().front()).read();
    const std::vector<std::uint64_t> spent = best_totals.read();
    for (std::size_t place = 0; place < names.size(); ++place) {
        std::cout << place + 1 << ". Customer " << names[place] << " spent " << spent[place] << " cents\n";
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
