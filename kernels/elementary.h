/* Elementary functions from IEEE operations alone, good to a few units in the last place. */

#define SIGN_BIT 0x80000000u
#define ONE_BITS 0x3F800000u
#define LN_2 0.693147182f

INLINE Real magnitude(Real x) { return as_real(as_word(x) & ~SIGN_BIT); }

INLINE Real with_sign_of(Real size, Real sign) { return as_real(as_word(size) | (as_word(sign) & SIGN_BIT)); }

INLINE Real clamped(Real x, Real lowest, Real highest) { return lesser(greater(x, lowest), highest); }

/* ln x = n ln 2 + 2 atanh((m - 1) / (m + 1)), with x = m 2^n and m within a factor of sqrt 2 of 1. */
INLINE Real logarithm(Real x) {
    const unsigned root_half_bits = 0x3F3504F3u;
    const Word shifted = as_word(x) + (ONE_BITS - root_half_bits);
    const Real m = as_real((shifted & 0x7FFFFFu) + root_half_bits);
    const Real s = divided(m - 1.0f, m + 1.0f);
    const Real s2 = s * s;
    const Real series = fused(s2, fused(s2, fused(s2, fused(s2, 2.0f / 9.0f, 2.0f / 7.0f), 0.4f), 2.0f / 3.0f), 2.0f);
    return fused(to_real(shifted >> 23u) - 127.0f, LN_2, s * series);
}

/* For |x| up to 80: 2^n times Taylor's series of the remainder. */
INLINE Real exponential(Real x) {
    const Word biased = to_word(clamped(fused(x, 1.44269502f, 127.5f), 1.0f, 254.0f));
    const Real n = to_real(biased) - 127.0f;
    const Real r = fused(n, 1.90465421e-9f, fused(n, -LN_2, x));
    const Real tail = fused(r, fused(r, fused(r, 1.0f / 720.0f, 1.0f / 120.0f), 1.0f / 24.0f), 1.0f / 6.0f);
    return fused(r, fused(r, fused(r, tail, 0.5f), 1.0f), 1.0f) * as_real(biased << 23u);
}

/* sin(x) / x, given x^2, for |x| up to pi / 2. */
INLINE Real sine_over_angle(Real x2) {
    const Real tail = fused(x2, fused(x2, -1.0f / 39916800.0f, 1.0f / 362880.0f), -1.0f / 5040.0f);
    return fused(x2, fused(x2, fused(x2, tail, 1.0f / 120.0f), -1.0f / 6.0f), 1.0f);
}

typedef struct Angle {
    Real cosine, sine;
} Angle;

/* The angle 2 pi (turns - 1/2), for turns from 0 to 1, from the series of its half. */
INLINE Angle angle_of_turns(Real turns) {
    const Real x = (turns - 0.5f) * 3.14159274f;
    const Real x2 = x * x;
    const Real half_sine = x * sine_over_angle(x2);
    const Real tail = fused(x2, fused(x2, 1.0f / 479001600.0f, -1.0f / 3628800.0f), 1.0f / 40320.0f);
    const Real half_cosine =
        fused(x2, fused(x2, fused(x2, fused(x2, tail, -1.0f / 720.0f), 1.0f / 24.0f), -0.5f), 1.0f);
    const Real twice = half_sine + half_sine;
    const Angle angle = {fused(-twice, half_sine, 1.0f), twice * half_cosine};
    return angle;
}

/* The versine, 1 - cosine, keeps small angles precise. */
INLINE Angle angle_of_versine(Real versine) {
    const Angle angle = {1.0f - versine, root(greater(versine * (2.0f - versine), 0.0f))};
    return angle;
}

/* The same polar angle, half a turn round in azimuth. */
INLINE Angle opposite(Angle angle) {
    angle.sine = -angle.sine;
    return angle;
}
