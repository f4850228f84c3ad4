/* The text of numbers, as .NET writes it. A float gets the fewest digits that read back as the same value, found by
   Raffaello Giulietti's Schubfach method. */
#include "internal.h"

__extension__ typedef unsigned __int128 uint128;

enum { EIGHT_DIGITS = 100000000 };
static const uint64_t ZEROES = 0x3030303030303030u;

/* A digit in each byte, the first in the lowest. Each step halves all the groups at once, dividing by multiplying. */
static uint64_t eight_digits(uint64_t number) {
    uint64_t fours = number / 10000 | number % 10000 << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x0000007F0000007Fu;
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000Fu;
    return tens | (twos - tens * 10) << 8;
}

/* It writes at least eight bytes. */
char *mew_put_u64(char *to, uint64_t number) {
    uint64_t digits = eight_digits(number % EIGHT_DIGITS);
    int leading_zeroes = 0;
    if (number >= EIGHT_DIGITS) to = mew_put_u64(to, number / EIGHT_DIGITS);
    else leading_zeroes = __builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    digits = (digits | ZEROES) >> leading_zeroes * 8;
    memcpy(to, &digits, sizeof digits);
    return to + 8 - leading_zeroes;
}

char *mew_put_i64(char *to, int64_t number) {
    *to = '-';
    return mew_put_u64(to + (number < 0), number < 0 ? 0 - (uint64_t)number : (uint64_t)number);
}

enum { LEAST_POWER = -292, GREATEST_POWER = 324, GREATEST_EXACT_POWER = 55, LIMBS = 32 };

/* The leading 128 bits of 10^power, rounded up. They are those of 5^power, here scaled to stay a whole number. */
static __attribute__((cold)) uint128 work_out_power(int power) {
    uint32_t limbs[LIMBS] = {0};
    limbs[power < 0 ? LIMBS - 1 : 4] = 1;
    for (int step = 0; step < abs(power); step++) {
        uint64_t carry = 0;
        for (int i = 0; i < LIMBS; i++) {
            uint32_t *limb = &limbs[power < 0 ? LIMBS - 1 - i : i];
            uint64_t wide = power < 0 ? carry << 32 | *limb : *limb * (uint64_t)5 + carry;
            *limb = (uint32_t)(power < 0 ? wide / 5 : wide);
            carry = power < 0 ? wide % 5 : wide >> 32;
        }
    }
    uint128 leading = 0;
    for (int bit = LIMBS * 32 - 1; !(leading >> 127); bit--) leading = leading << 1 | (limbs[bit / 32] >> bit % 32 & 1);
    return leading + (power < 0 || power > GREATEST_EXACT_POWER);
}

static uint128 power_of_ten(int power) {
    /* The high half is never 0 and is stored last, so a thread that sees it sees both. */
    static struct {
        _Atomic uint64_t high, low;
    } known[GREATEST_POWER - LEAST_POWER + 1];
    int at = power - LEAST_POWER;
    uint64_t high = known[at].high;
    if (high) return (uint128)high << 64 | known[at].low;
    uint128 found = work_out_power(power);
    known[at].low = (uint64_t)found;
    known[at].high = (uint64_t)(found >> 64);
    return found;
}

/* The top 64 bits of the product, made odd if it is inexact. */
static uint64_t scale(uint128 power, uint64_t number) {
    uint128 product = (power >> 64) * number + ((uint128)(uint64_t)power * number >> 64);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

typedef struct {
    uint64_t digits;
    int exponent;
} decimal;

/* For significand × 2^exponent. At a power of two, the float below is half as far away as the one above. */
static decimal shortest(uint64_t significand, int exponent, bool is_lower_closer) {
    /* The constants are log10(2), log10(4/3) and log2(10) in fixed point. */
    int tens = (exponent * 1262611 - (is_lower_closer ? 524031 : 0)) >> 22;
    int shift = exponent + (-tens * 1741647 >> 19) + 1;
    uint128 power = power_of_ten(-tens);

    /* The value and the ends of the interval that rounds to it, in quarters of 10^tens. */
    uint64_t is_odd = significand & 1;
    uint64_t value = scale(power, 4 * significand << shift);
    uint64_t low = scale(power, (4 * significand - 2 + is_lower_closer) << shift) + is_odd;
    uint64_t high = scale(power, (4 * significand + 2) << shift) - is_odd;

    uint64_t whole = value / 4, coarse = whole / 10;
    bool fits_below = low <= 40 * coarse, fits_above = 40 * coarse + 40 <= high;
    if (whole >= 10 && fits_below != fits_above) return (decimal){coarse + fits_above, tens + 1};
    fits_below = low <= 4 * whole;
    fits_above = 4 * whole + 4 <= high;
    if (fits_below != fits_above) return (decimal){whole + fits_above, tens};
    return (decimal){whole + (value + (whole & 1) > 4 * whole + 2), tens};
}

static char *put_zeroes(char *to, int count) { return (char *)memset(to, '0', (size_t)count) + count; }

/* Numbers with more than `plain_digits` before the point, or three zeroes after it, get an exponent. */
static char *put_decimal(char *to, decimal number, int plain_digits) {
    for (; number.digits % 10000 == 0; number.digits /= 10000) number.exponent += 4;
    for (; number.digits % 10 == 0; number.digits /= 10) number.exponent++;
    char digits[MEW_NUMBER_SIZE];
    int count = (int)(mew_put_u64(digits, number.digits) - digits);
    int point = count + number.exponent;
    bool is_scientific = point > plain_digits || point < -3;
    int before = is_scientific ? 1 : point;

    if (before <= 0) {
        to = put_zeroes(mew_put_text(to, MEW_TEXT("0.")), -before);
        return mew_put_text(to, (mew_string){digits, (size_t)count});
    }
    if (before >= count) {
        to = put_zeroes(mew_put_text(to, (mew_string){digits, (size_t)count}), before - count);
    } else {
        to = mew_put_text(to, (mew_string){digits, (size_t)before});
        *to++ = '.';
        to = mew_put_text(to, (mew_string){digits + before, (size_t)(count - before)});
    }
    if (!is_scientific) return to;
    to = mew_put_text(to, point > 0 ? MEW_TEXT("E+") : MEW_TEXT("E-"));
    if (abs(point - 1) < 10) *to++ = '0';
    return mew_put_u64(to, (uint64_t)abs(point - 1));
}

MEW_INLINE char *put_float(char *to, uint64_t bits, int fraction_bits, int exponent_bits, int plain_digits) {
    uint64_t hidden_bit = (uint64_t)1 << fraction_bits, fraction = bits & (hidden_bit - 1);
    int all_ones = (1 << exponent_bits) - 1, biased = (int)(bits >> fraction_bits) & all_ones;
    if (biased == all_ones && fraction) return mew_put_text(to, MEW_TEXT("NaN"));
    if (bits >> (fraction_bits + exponent_bits)) *to++ = '-';
    if (biased == all_ones) return mew_put_text(to, MEW_TEXT("Infinity"));
    if (!biased && !fraction) return mew_put_text(to, MEW_TEXT("0"));
    int exponent = (biased ? biased : 1) - all_ones / 2 - fraction_bits;
    decimal number = shortest(biased ? hidden_bit | fraction : fraction, exponent, !fraction && biased > 1);
    /* .NET gives these two doubles, 2^-25 and 2^-958, one digit too few, and every target must print the same. */
    if (!fraction && fraction_bits == 52 && (exponent == -77 || exponent == -1010))
        number = (decimal){number.digits / 10, number.exponent + 1};
    return put_decimal(to, number, plain_digits);
}

char *mew_put_f32(char *to, float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return put_float(to, bits, 23, 8, 9);
}

char *mew_put_f64(char *to, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return put_float(to, bits, 52, 11, 17);
}
