//! The functions of the rule language that C++ lacks, or has only for narrower integers.

/// Each comes after those that it calls.
#[rustfmt::skip]
pub(super) const HELPERS: [(&str, &str); 24] = [
    ("magnitude", "Int magnitude(Int n) { return n < 0 ? -n : n; }"),
    ("floor_div", "Int floor_div(Int n, Int by) { return n / by - (n % by != 0 && (n < 0) != (by < \
        0)); }"),
    ("floor_mod", "Int floor_mod(Int n, Int by) {
    const Int rest = n % by;
    return rest != 0 && (rest < 0) != (by < 0) ? rest + by : rest;
}"),
    ("raised", "Int raised(Int base, Int exponent) {
    if (exponent == 0) return 1;
    const Int half = raised(base, exponent / 2);
    return half * half * (exponent % 2 == 1 ? base : 1);
}"),
    ("shifted_down", "Int shifted_down(Int n, Int count) { return n >> std::min<Int>(count, 8 * \
        sizeof n - 1); }"),
    ("bit_length", "Int bit_length(Int n) { return n == 0 ? 0 : 1 + bit_length(n / 2); }"),
    ("bit_count", "Int bit_count(Int n) { return n == 0 ? 0 : (n % 2 != 0) + bit_count(n / 2); }"),
    ("trailing_zeros", "Int trailing_zeros(Int n) { return n == 0 || n % 2 != 0 ? 0 : 1 + \
        trailing_zeros(n / 2); }"),
    ("isqrt", "Int isqrt(Int n) {
    if (n < 2) return n;
    const Int root = 2 * isqrt(n / 4);
    return n - root * root > 2 * root ? root + 1 : root;
}"),
    ("is_square", "bool is_square(Int n) { return n >= 0 && isqrt(n) * isqrt(n) == n; }"),
    ("is_prime", "// These bases make the Miller-Rabin test exact below 2^64.
bool is_prime(Int n) {
    if (n < 2) return false;
    const auto times = [n](__uint128_t left, __uint128_t right) { return Int(left * right % n); };
    for (Int base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (n % base == 0) return n == base;
        Int twos = trailing_zeros(n - 1), power = 1;
        for (Int odd = (n - 1) >> twos; odd > 0; odd /= 2, base = times(base, base))
            if (odd % 2 == 1) power = times(power, base);
        if (power == 1) continue;
        for (; twos > 1 && power != n - 1; twos--) power = times(power, power);
        if (power != n - 1) return false;
    }
    return true;
}"),
    ("factors", "std::vector<Int> factors(Int n) {
    if (n < 2) return {};
    if (is_prime(n)) return {n};
    Int part = 2;
    while (part < 200 && n % part != 0) part++;
    // Pollard's method.
    for (Int shift = 1; part == n || n % part != 0; shift++) {
        const auto step = [=](__uint128_t x) { return Int((x * x + shift) % n); };
        part = 1;
        for (Int slow = step(2), fast = step(slow); part == 1; slow = step(slow), fast = step(step(fast))) {
            part = n;
            for (Int rest = slow > fast ? slow - fast : fast - slow; rest != 0;) part %= rest, std::swap(part, rest);
        }
    }
    std::vector<Int> result = factors(part);
    for (Int prime : factors(n / part)) result.push_back(prime);
    std::sort(result.begin(), result.end());
    return result;
}"),
    ("divisors", "std::vector<Int> divisors(Int n) {
    std::vector<Int> result(n > 0, 1);
    for (Int prime : factors(n)) {
        for (auto at = result.size(); at-- > 0;) result.push_back(result[at] * prime);
        std::sort(result.begin(), result.end());
        result.erase(std::unique(result.begin(), result.end()), result.end());
    }
    return result;
}"),
    ("zeck_low", "Int zeck_low(Int n) {
    Int part = 1, below = 1;
    while (n - part >= below) part += below, below = part - below;
    while (n > 0 && n != part) {
        if (part < n) n -= part;
        below = part - below, part -= below;
    }
    return n;
}"),
    ("in_range", "bool in_range(Int n, Int from, Int to, Int step = 1) {
    return (step > 0 ? from <= n && n < to : to < n && n <= from) && (n - from) % step == 0;
}"),
    ("is_among", "bool is_among(Int n, const std::vector<Int>& items) {
    return std::find(items.begin(), items.end(), n) != items.end();
}"),
    ("least", "Int least(const std::vector<Int>& items) { return *std::min_element(items.begin(), \
        items.end()); }"),
    ("greatest", "Int greatest(const std::vector<Int>& items) { return \
        *std::max_element(items.begin(), items.end()); }"),
    ("common_divisor", "Int common_divisor(const std::vector<Int>& items) {
    Int result = 0;
    for (Int item : items)
        while (item != 0) result %= item, std::swap(result, item);
    return magnitude(result);
}"),
    ("sorted", "std::vector<Int> sorted(std::vector<Int> items, bool reverse) {
    std::sort(items.begin(), items.end());
    if (reverse) std::reverse(items.begin(), items.end());
    return items;
}"),
    ("item_at", "Int item_at(const std::vector<Int>& items, Int at) { return items[at < 0 ? at + \
        items.size() : at]; }"),
    ("distinct", "bool distinct(std::vector<Int> items) {
    std::sort(items.begin(), items.end());
    return std::adjacent_find(items.begin(), items.end()) == items.end();
}"),
    ("pairs", "std::vector<std::pair<Int, Int>> pairs(const std::vector<long long>& heaps) {
    std::vector<std::pair<Int, Int>> result;
    for (auto first = heaps.begin(); first != heaps.end(); first++)
        for (auto second = first + 1; second != heaps.end(); second++) result.push_back({*first, *second});
    return result;
}"),
    ("xor_mod", "Int xor_mod(Int modulus, const std::vector<Int>& items) {
    Int result = 0;
    for (int at = 8 * sizeof result - 1; at >= 0; at--) {
        Int ones = 0;
        for (Int item : items) ones += (item >> at) & 1;
        // The highest bit is the sign.
        result = 2 * result + (ones % modulus == 0 ? 0 : at == 8 * sizeof result - 1 ? -1 : 1);
    }
    return result;
}"),
];
