/* Particles as they are parked: their fields in order, four words at a time. */

typedef struct Record {
    uint4 a, b, c, d;
} Record;

INLINE uint4 words_of(Vector v, Real last) { return as_uint4((float4)(v.x, v.y, v.z, last)); }

INLINE Record photon_record(const Photon* photon, Word awaited_cell) {
    const Record record = {
        words_of(photon->position_mm, photon->direction.x),
        as_uint4((float4)(photon->direction.y, photon->direction.z, photon->energy_mev, photon->weight)),
        (uint4)(photon->id.history, photon->id.stream, photon->id.tag, awaited_cell), (uint4)(0u)};
    return record;
}

INLINE Photon photon_of(Record record) {
    const float4 a = as_float4(record.a);
    const float4 b = as_float4(record.b);
    const Photon photon = {{a.x, a.y, a.z}, {a.w, b.x, b.y}, b.z, b.w, {record.c.x, record.c.y, record.c.z}};
    return photon;
}

/* An electron's record begins as a photon's does. */
INLINE Record electron_record(const Electron* electron) {
    const Photon front = {electron->place_mm, electron->direction, electron->energy_mev, electron->weight,
                          electron->id};
    Record record = photon_record(&front, electron->cell);
    record.d = as_uint4((float4)(electron->to_lose_mev, electron->hinge_mev, electron->hard_mev, electron->to_kick));
    return record;
}

INLINE Electron electron_of(Record record) {
    const Photon front = photon_of(record);
    const float4 d = as_float4(record.d);
    const Electron electron = {
        front.position_mm, front.direction, front.energy_mev, front.weight, front.id, record.c.w, d.x, d.y, d.z, d.w};
    return electron;
}

INLINE Word awaited_by(Record record) { return record.c.z & TAG_AWAITS_MASK; }
