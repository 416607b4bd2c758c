/* The pieces of which the street is put together. Each stands on the floor of world->at. */
#ifndef FX_SCENE_TOWN_H
#define FX_SCENE_TOWN_H

#include "scene/build.h"

/* The height of a pavement. */
#define FX_KERB 0.12f

/* A house's front runs along x from 0 to its width and faces z. */
struct fx_house {
	float width;
	int storeys;
	fx_vec plaster;
	bool gabled;   /* its gable faces the street, not its eaves */
	fx_vec awning; /* if it is not black, there is a shop under an awning of this colour */
};

void fx_put_house(struct fx_world *world, const struct fx_house *house, int seed);
void fx_put_tower(struct fx_world *world);

/* A van about the origin that drives along x. */
void fx_put_van(struct fx_world *world);

void fx_put_tree(struct fx_world *world, fx_vec foot, float height, fx_vec leaves, int seed);
void fx_put_fir(struct fx_world *world, fx_vec foot, float height);
void fx_put_bush(struct fx_world *world, fx_vec foot, float radius, int seed);
void fx_put_cloud(struct fx_world *world, fx_vec centre, float length, int seed);

void fx_put_street_lamp(struct fx_world *world, fx_vec foot, float height);
void fx_put_railing(struct fx_world *world, fx_vec from, fx_vec to, float height);
void fx_put_bench(struct fx_world *world);

enum fx_hung { FX_BARE, FX_BULBS, FX_FLAGS };

void fx_put_wire(struct fx_world *world, fx_vec from, fx_vec to, float sag, enum fx_hung hung);

extern const struct fx_material fx_iron, fx_timber;

#endif
