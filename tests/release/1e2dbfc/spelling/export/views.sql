-- The tables of `tor query`, as views over this export, for DuckDB 1.3 or later.
-- From this folder: duckdb -init views.sql
-- From elsewhere: duckdb -cmd "SET file_search_path = 'DIR'" -cmd ".read DIR/views.sql"
-- `tor export` writes this file anew.

CREATE OR REPLACE VIEW "sections" AS SELECT * FROM (VALUES
  (NULL::BIGINT, NULL::VARCHAR, NULL::VARCHAR),
  (0, 'section_0', 'unresolved'),
  (1, 'attack_turn_start', 'likely'),
  (2, 'section_2', 'unresolved'),
  (3, 'arrive_worldmap_location', 'guess'),
  (4, 'section_4', 'unresolved'),
  (5, 'attack_turn_end', 'likely'),
  (6, 'section_6', 'unresolved'),
  (7, 'section_7', 'unresolved'),
  (8, 'section_8', 'unresolved'),
  (9, 'section_9', 'unresolved'),
  (10, 'section_10', 'unresolved'),
  (11, 'section_11', 'unresolved'),
  (12, 'section_12', 'unresolved'),
  (13, 'section_13', 'unresolved'),
  (14, 'section_14', 'unresolved'),
  (15, 'warren_report', 'confirmed')
) AS names("section_index", name, confidence) WHERE name IS NOT NULL;

CREATE OR REPLACE VIEW "opcodes" AS SELECT * FROM (VALUES
  (NULL::BIGINT, NULL::VARCHAR, NULL::VARCHAR),
  (1, 'set_global_flag', 'likely'),
  (2, 'set_local_flag', 'likely'),
  (3, 'add_clan_approval', 'likely'),
  (4, 'move_to_location', 'likely'),
  (5, 'add_goth', 'likely'),
  (6, 'add_days', 'likely'),
  (7, 'add_loyalty_deployed_lawful', 'likely'),
  (8, 'q_add_loyalty_deployed_neutral', 'hold'),
  (9, 'q_add_loyalty_deployed_chaotic', 'hold'),
  (10, 'add_loyalty_all_lawful', 'likely'),
  (11, 'q_add_loyalty_all_neutral', 'hold'),
  (12, 'q_add_loyalty_all_chaotic', 'hold'),
  (13, 'set_hero_alignment', 'likely'),
  (14, 'reset_global_flag_group', 'likely'),
  (15, 'set_unit_clan', 'likely'),
  (16, 'add_loyalty_clan', 'likely'),
  (17, 'set_unit_loyalty', 'likely'),
  (18, 'move_to_minimap_node', 'likely'),
  (19, 'set_hero_clan', 'likely'),
  (20, 'add_item', 'likely'),
  (21, 'set_unit_strategy', 'likely'),
  (22, 'defer_unit_death', 'likely'),
  (23, 'set_victory_message', 'likely'),
  (24, 'q_no_op', 'hold'),
  (25, 'set_victory_unit', 'likely'),
  (26, 'transfer_allegiance', 'likely'),
  (27, 'set_unit_faction', 'guess'),
  (28, 'add_defeat_message', 'likely'),
  (29, 'q_set_dungeon_flag', 'hold'),
  (30, 'reset_dungeon_flags', 'likely'),
  (31, 'set_unit_class', 'guess'),
  (32, 'remove_item', 'likely'),
  (33, 'grant_title', 'likely'),
  (34, 'raise_shop_level', 'likely'),
  (35, 'mark_unit_as_target', 'likely'),
  (36, 'consume_item_in_battle', 'likely'),
  (37, 'raise_union_level', 'likely'),
  (38, 'raise_chariot_limit', 'likely'),
  (39, 'set_system_flag', 'likely'),
  (40, 'raise_global_flag', 'likely'),
  (48, 'global_flag', 'likely'),
  (49, 'local_flag', 'likely'),
  (50, 'location', 'likely'),
  (51, 'acting_unit', 'likely'),
  (52, 'enemy_count', 'likely'),
  (53, 'other_enemies_at_most', 'likely'),
  (54, 'other_enemies_at_least', 'likely'),
  (55, 'unit_hp_at_most', 'likely'),
  (56, 'unit_hp_percent_at_most', 'likely'),
  (57, 'unit_mp_at_most', 'guess'),
  (58, 'unit_mp_percent_at_most', 'guess'),
  (59, 'unit_hp_percent_between', 'guess'),
  (60, 'unit_hp_at_least', 'likely'),
  (61, 'unit_hp_percent_at_least', 'likely'),
  (62, 'minimap_node', 'likely'),
  (63, 'one_unit_deployed', 'likely'),
  (64, 'hero_unequipped', 'likely'),
  (65, 'q_player_unit_at_position', 'hold'),
  (66, 'unit_hearts_at_least', 'likely'),
  (67, 'unit_hearts_at_most', 'likely'),
  (68, 'q_unit_at_position', 'hold'),
  (69, 'dungeon_flag', 'likely'),
  (70, 'weather', 'likely'),
  (71, 'q_entry_unit_at_position', 'hold'),
  (72, 'clan_approval', 'likely'),
  (73, 'unit_loyalty_at_least', 'likely'),
  (74, 'unit_loyalty_at_most', 'guess'),
  (75, 'unit_was_attacked', 'likely'),
  (76, 'unit_was_supported', 'likely'),
  (77, 'three_units_deployed', 'guess'),
  (78, 'has_item', 'likely'),
  (79, 'current_shop', 'likely'),
  (80, 'allies_slain', 'likely'),
  (81, 'allies_incapacitated', 'likely'),
  (82, 'never_rewound_or_retreated', 'likely'),
  (83, 'unit_in_roster', 'likely'),
  (84, 'test_54', 'unresolved'),
  (85, 'system_flag', 'likely'),
  (86, 'platform', 'likely'),
  (96, 'all_of', 'likely'),
  (97, 'formula_61', 'likely'),
  (98, 'formula_62', 'likely'),
  (99, 'formula_63', 'likely'),
  (100, 'formula_64', 'likely'),
  (101, 'formula_65', 'likely'),
  (102, 'formula_66', 'likely'),
  (103, 'formula_67', 'likely'),
  (104, 'formula_68', 'likely'),
  (105, 'formula_69', 'likely'),
  (106, 'formula_6a', 'likely'),
  (107, 'formula_6b', 'likely'),
  (108, 'formula_6c', 'likely'),
  (109, 'formula_6d', 'likely'),
  (110, 'formula_6e', 'likely'),
  (111, 'formula_6f', 'likely'),
  (112, 'formula_70', 'likely'),
  (113, 'formula_71', 'likely')
) AS names("opcode", name, confidence) WHERE name IS NOT NULL;

CREATE OR REPLACE VIEW "asset_types" AS SELECT * FROM (VALUES
  (NULL::BIGINT, NULL::VARCHAR, NULL::VARCHAR),
  (0, 'physicslibrary', 'likely'),
  (1, 'physicssfxeventasset', 'likely'),
  (2, 'physicsvfxeventasset', 'likely'),
  (3, 'physicsasset', 'likely'),
  (4, 'physicsfxpipeline', 'likely'),
  (5, 'physicsfxshape', 'likely'),
  (6, 'physicsdebugdata', 'likely'),
  (7, 'xanim', 'likely'),
  (8, 'xmodelsurfs', 'likely'),
  (9, 'xmodel', 'likely'),
  (10, 'mayhem', 'likely'),
  (11, 'material', 'likely'),
  (12, 'computeshader', 'likely'),
  (13, 'libshader', 'likely'),
  (14, 'vertexshader', 'likely'),
  (15, 'hullshader', 'likely'),
  (16, 'domainshader', 'likely'),
  (17, 'pixelshader', 'likely'),
  (18, 'techset', 'likely'),
  (19, 'image', 'likely'),
  (20, 'soundglobals', 'likely'),
  (21, 'soundbank', 'likely'),
  (22, 'soundbanktransient', 'likely'),
  (23, 'col_map', 'likely'),
  (24, 'com_map', 'likely'),
  (25, 'glass_map', 'likely'),
  (26, 'aipaths', 'likely'),
  (27, 'navmesh', 'likely'),
  (28, 'tacgraph', 'likely'),
  (29, 'map_ents', 'likely'),
  (30, 'fx_map', 'likely'),
  (31, 'gfx_map', 'likely'),
  (32, 'gfx_map_trzone', 'likely'),
  (34, 'lightdef', 'likely'),
  (35, 'gradingclut', 'likely'),
  (37, 'fogspline', 'likely'),
  (38, 'animclass', 'likely'),
  (39, 'playeranim', 'likely'),
  (40, 'gesture', 'likely'),
  (41, 'localize', 'likely'),
  (42, 'attachment', 'likely'),
  (43, 'weapon', 'likely'),
  (44, 'vfx', 'likely'),
  (45, 'impactfx', 'likely'),
  (46, 'surfacefx', 'likely'),
  (51, 'rawfile', 'likely'),
  (52, 'scriptfile', 'likely'),
  (53, 'scriptdebugdata', 'likely'),
  (54, 'stringtable', 'likely'),
  (55, 'leaderboarddef', 'likely'),
  (56, 'virtualleaderboarddef', 'likely'),
  (57, 'ddl', 'likely'),
  (58, 'tracer', 'likely'),
  (59, 'vehicle', 'likely'),
  (60, 'addon_map_ents', 'likely'),
  (61, 'netconststrings', 'likely'),
  (62, 'luafile', 'likely'),
  (63, 'scriptable', 'likely'),
  (64, 'equipsndtable', 'likely'),
  (65, 'vectorfield', 'likely'),
  (66, 'particlesimanimation', 'likely'),
  (67, 'streaminginfo', 'likely'),
  (68, 'laser', 'likely'),
  (69, 'ttf', 'likely'),
  (70, 'suit', 'likely'),
  (71, 'suitanimpackage', 'likely'),
  (72, 'camera', 'likely'),
  (73, 'hudoutline', 'likely'),
  (74, 'spaceshiptarget', 'likely'),
  (75, 'rumble', 'likely'),
  (76, 'rumblegraph', 'likely'),
  (77, 'animpkg', 'likely'),
  (78, 'sfxpkg', 'likely'),
  (79, 'vfxpkg', 'likely'),
  (80, 'footstepvfx', 'likely'),
  (81, 'behaviortree', 'likely'),
  (82, 'aianimset', 'likely'),
  (83, 'aiasm', 'likely'),
  (84, 'proceduralbones', 'likely'),
  (85, 'dynamicbones', 'likely'),
  (86, 'reticle', 'likely'),
  (87, 'xanimcurve', 'likely'),
  (88, 'coverselector', 'likely'),
  (89, 'enemyselector', 'likely'),
  (90, 'clientcharacter', 'likely'),
  (91, 'clothasset', 'likely'),
  (92, 'cinematicmotion', 'likely'),
  (93, 'accessory', 'likely'),
  (94, 'locdmgtable', 'likely'),
  (95, 'bulletpenetration', 'likely'),
  (96, 'scriptbundle', 'likely'),
  (97, 'blendspace2d', 'likely'),
  (98, 'xcam', 'likely'),
  (99, 'camo', 'likely'),
  (100, 'xcompositemodel', 'likely'),
  (101, 'xmodeldetailcollision', 'likely'),
  (102, 'streamkey', 'likely'),
  (103, 'streamtreeoverride', 'likely'),
  (104, 'keyvaluepairs', 'likely'),
  (105, 'stterrain', 'likely'),
  (106, 'nativescriptpatch', 'likely'),
  (107, 'collisiontile', 'likely'),
  (108, 'execution', 'likely'),
  (109, 'carryobject', 'likely'),
  (110, 'soundbanklist', 'likely'),
  (111, 'decalvolumematerial', 'likely'),
  (112, 'decalvolumemask', 'likely'),
  (113, 'dynentitylist', 'likely'),
  (114, 'fx_map_trzone', 'likely'),
  (115, 'dlogschema', 'likely'),
  (116, 'edgelist', 'likely')
) AS names("type_id", name, confidence) WHERE name IS NOT NULL;

CREATE OR REPLACE VIEW "invk" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "section", NULL::BIGINT AS "section_index", NULL::BIGINT AS "child", NULL::BIGINT AS "id", NULL::BIGINT AS "step", NULL::VARCHAR AS "op", NULL::BIGINT AS "opcode", NULL::BIGINT AS "target", NULL::VARCHAR AS "cmp", NULL::BIGINT AS "value", NULL::BIGINT AS "extra" WHERE false
;

CREATE OR REPLACE VIEW "task" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "child", NULL::BIGINT AS "id", NULL::BIGINT AS "step", NULL::VARCHAR AS "op", NULL::BIGINT AS "opcode", NULL::BIGINT AS "target", NULL::VARCHAR AS "cmp", NULL::BIGINT AS "value", NULL::BIGINT AS "extra" WHERE false
;

CREATE OR REPLACE VIEW "pgrs_header" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row_size" WHERE false
;

CREATE OR REPLACE VIEW "pgrs_raw" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row", NULL::BLOB AS "hex" WHERE false
;

CREATE OR REPLACE VIEW "pgrs_psp" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row", NULL::BIGINT AS "stage_id", NULL::BIGINT AS "map_id", NULL::BIGINT AS "scene_id", NULL::BIGINT AS "invk_id", NULL::BIGINT AS "task_id", NULL::BIGINT AS "next_scene_id", NULL::BIGINT AS "next_task_id", NULL::BIGINT AS "menu_data_id", NULL::BIGINT AS "battle_stage_id", NULL::BIGINT AS "team_formation", NULL::BIGINT AS "encounter_rate", NULL::BIGINT AS "event_entry_id", NULL::BIGINT AS "next_if_value", NULL::BIGINT AS "next_if_cmp", NULL::BIGINT AS "next_if_type", NULL::BIGINT AS "next_if_target", NULL::BIGINT AS "day_night", NULL::BIGINT AS "weather", NULL::BIGINT AS "flags", NULL::BIGINT AS "menu_task", NULL::BIGINT AS "menu_param_1", NULL::BIGINT AS "menu_param_2", NULL::BIGINT AS "next_place", NULL::BIGINT AS "ambient_sound", NULL::BIGINT AS "event_music", NULL::BIGINT AS "battle_music", NULL::BIGINT AS "music_opening", NULL::BIGINT AS "music_ending" WHERE false
;

CREATE OR REPLACE VIEW "pgrs" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row", NULL::BIGINT AS "stage_id", NULL::BIGINT AS "map_id", NULL::BIGINT AS "scene_id", NULL::BIGINT AS "invk_id", NULL::BIGINT AS "task_id", NULL::BIGINT AS "next_scene_id", NULL::BIGINT AS "next_task_id", NULL::BIGINT AS "menu_data_id", NULL::BIGINT AS "battle_stage_id", NULL::BIGINT AS "team_formation", NULL::BIGINT AS "encounter_rate", NULL::BIGINT AS "event_entry_id", NULL::BIGINT AS "next_if_value", NULL::BIGINT AS "next_if_cmp", NULL::BIGINT AS "next_if_type", NULL::BIGINT AS "next_if_target", NULL::BIGINT AS "day_night", NULL::BIGINT AS "weather", NULL::BIGINT AS "flags", NULL::BIGINT AS "menu_task", NULL::BIGINT AS "menu_param_1", NULL::BIGINT AS "menu_param_2", NULL::BIGINT AS "next_place", NULL::BIGINT AS "ambient_sound", NULL::BIGINT AS "event_music", NULL::BIGINT AS "battle_music", NULL::BIGINT AS "music_opening", NULL::BIGINT AS "music_ending", NULL::BIGINT AS "unknown_2a", NULL::BIGINT AS "unknown_2b" WHERE false
;

CREATE OR REPLACE VIEW "xlce_header" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row_size" WHERE false
;

CREATE OR REPLACE VIEW "xlce_raw" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row", NULL::BLOB AS "hex" WHERE false
;

CREATE OR REPLACE VIEW "xlce_messages" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row", NULL::BIGINT AS "message", NULL::BIGINT AS "speaker", NULL::BIGINT AS "page_count", NULL::BIGINT AS "unknown_06", NULL::VARCHAR AS "key", NULL::UBIGINT AS "unknown_10" WHERE false
;

CREATE OR REPLACE VIEW "xlce_arms_data" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row", NULL::BLOB AS "unknown_00", NULL::BIGINT AS "item_category_id", NULL::BIGINT AS "targets_unit", NULL::BIGINT AS "targets_block", NULL::BIGINT AS "targets_obstruction", NULL::BIGINT AS "targets_shadow", NULL::BIGINT AS "range_maximum", NULL::BIGINT AS "range_minimum", NULL::BIGINT AS "range_spread", NULL::BIGINT AS "range_type", NULL::BLOB AS "unknown_0b", NULL::BIGINT AS "parabolic", NULL::BIGINT AS "two_handed", NULL::BIGINT AS "no_auto_equip", NULL::VARCHAR AS "required_gender", NULL::BIGINT AS "exceed_range", NULL::BIGINT AS "hit_rate_id", NULL::BIGINT AS "hp_damage_id", NULL::BIGINT AS "on_hit_type", NULL::BIGINT AS "on_hit_effect_id", NULL::BIGINT AS "on_hit_chance", NULL::BIGINT AS "on_hit_value_type", NULL::BIGINT AS "on_hit_value", NULL::BIGINT AS "rt_delay", NULL::BIGINT AS "bonus_atk", NULL::BIGINT AS "bonus_def", NULL::BIGINT AS "bonus_hp", NULL::BIGINT AS "bonus_mp", NULL::BIGINT AS "bonus_str", NULL::BIGINT AS "bonus_vit", NULL::BIGINT AS "bonus_dex", NULL::BIGINT AS "bonus_agi", NULL::BIGINT AS "bonus_avd", NULL::BIGINT AS "bonus_int", NULL::BIGINT AS "bonus_mnd", NULL::BIGINT AS "bonus_res", NULL::BIGINT AS "bonus_luk", NULL::BIGINT AS "weight", NULL::VARCHAR AS "damage_affinity", NULL::BIGINT AS "damage_bonus", NULL::BIGINT AS "damage_resist_0", NULL::BIGINT AS "damage_resist_1", NULL::BIGINT AS "damage_resist_2", NULL::BIGINT AS "damage_obstruction", NULL::BIGINT AS "damage_bonus_undead", NULL::VARCHAR AS "tribe_affinity", NULL::BIGINT AS "tribe_bonus", NULL::BIGINT AS "tribe_resist_0", NULL::BIGINT AS "tribe_resist_1", NULL::BIGINT AS "tribe_resist_2", NULL::BIGINT AS "tribe_resist_3", NULL::BIGINT AS "tribe_resist_4", NULL::BIGINT AS "tribe_resist_5", NULL::BIGINT AS "tribe_resist_6", NULL::BIGINT AS "tribe_resist_7", NULL::BIGINT AS "tribe_resist_8", NULL::VARCHAR AS "element_affinity", NULL::BIGINT AS "element_bonus", NULL::BIGINT AS "element_resist_0", NULL::BIGINT AS "element_resist_1", NULL::BIGINT AS "element_resist_2", NULL::BIGINT AS "element_resist_3", NULL::BIGINT AS "element_resist_4", NULL::BIGINT AS "element_resist_5", NULL::BIGINT AS "element_resist_6", NULL::BIGINT AS "element_resist_7", NULL::BLOB AS "unknown_43", NULL::BIGINT AS "effect_id", NULL::BIGINT AS "effect_charges", NULL::BIGINT AS "unknown_47", NULL::BIGINT AS "unknown_48", NULL::BIGINT AS "unknown_49", NULL::BIGINT AS "unknown_4a", NULL::BLOB AS "unknown_4b", NULL::BIGINT AS "skill_bonus_id", NULL::BIGINT AS "skill_bonus_levels", NULL::BLOB AS "unknown_4f", NULL::BIGINT AS "rare", NULL::BIGINT AS "precious", NULL::BLOB AS "unknown_52", NULL::UBIGINT AS "required_class_set_mask", NULL::BIGINT AS "required_level", NULL::BIGINT AS "parabolic_flags", NULL::BIGINT AS "description_id", NULL::BIGINT AS "price", NULL::BIGINT AS "animation_id", NULL::BIGINT AS "hit_effect_id", NULL::BIGINT AS "projectile_speed", NULL::BIGINT AS "equip_drop_chance", NULL::BIGINT AS "sort_id", NULL::BIGINT AS "image_file_id", NULL::BIGINT AS "projectile_image_file_id", NULL::BIGINT AS "icon_file_id", NULL::BIGINT AS "image_palette_id", NULL::BIGINT AS "icon_palette_id", NULL::BIGINT AS "icon_back_id", NULL::BIGINT AS "icon_fore_id", NULL::BIGINT AS "ai_cost", NULL::BIGINT AS "set_id", NULL::BIGINT AS "crafting_recipe_id", NULL::BIGINT AS "crafting_material_ids_0", NULL::BIGINT AS "crafting_material_ids_1", NULL::BIGINT AS "crafting_material_ids_2", NULL::BIGINT AS "crafting_material_ids_3", NULL::BIGINT AS "crafting_chance_base", NULL::VARCHAR AS "crafting_chance_bonus_stat", NULL::BIGINT AS "spell_range_bonus", NULL::BLOB AS "unknown_85", NULL::BIGINT AS "name_id", NULL::BIGINT AS "battle_ability_id", NULL::BIGINT AS "move_type_id", NULL::BIGINT AS "no_level_sync_sampling", NULL::BIGINT AS "knockback", NULL::BIGINT AS "level_sync_item_category", NULL::BLOB AS "unknown_8f", NULL::BIGINT AS "found_flag_id", NULL::BIGINT AS "sell_markdown_shop", NULL::BIGINT AS "sell_markdown_nonshop", NULL::BLOB AS "unknown_94" WHERE false
;

CREATE OR REPLACE VIEW "xlce_arms_animation_data" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row", NULL::BIGINT AS "unknown_00_0", NULL::BIGINT AS "unknown_00_1", NULL::BIGINT AS "unknown_00_2", NULL::BIGINT AS "unknown_03_0", NULL::BIGINT AS "unknown_03_1", NULL::BIGINT AS "unknown_03_2", NULL::BIGINT AS "unknown_06_0", NULL::BIGINT AS "unknown_06_1", NULL::BIGINT AS "unknown_06_2" WHERE false
;

CREATE OR REPLACE VIEW "xlce_commodity_data" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row", NULL::BLOB AS "unknown_00", NULL::BIGINT AS "item_category_id", NULL::BIGINT AS "unknown_03", NULL::BIGINT AS "effect_id", NULL::BIGINT AS "effect_charges", NULL::BIGINT AS "unknown_07", NULL::BIGINT AS "price", NULL::BIGINT AS "description_id", NULL::BIGINT AS "rare", NULL::BIGINT AS "precious", NULL::BIGINT AS "unknown_0e", NULL::BIGINT AS "throwable", NULL::BIGINT AS "ai_throwable", NULL::BIGINT AS "ai_unusable", NULL::BIGINT AS "use_consumable_range", NULL::BLOB AS "unknown_13", NULL::BIGINT AS "sort_id", NULL::BIGINT AS "icon_file_id", NULL::BIGINT AS "icon_palette_id", NULL::BIGINT AS "icon_back_id", NULL::BIGINT AS "icon_fore_id", NULL::BIGINT AS "ai_cost", NULL::BIGINT AS "unknown_1c", NULL::BLOB AS "unknown_1d", NULL::BIGINT AS "crafting_recipe_id", NULL::BIGINT AS "crafting_material_ids_0", NULL::BIGINT AS "crafting_material_ids_1", NULL::BIGINT AS "crafting_material_ids_2", NULL::BIGINT AS "crafting_material_ids_3", NULL::BIGINT AS "crafting_chance_base", NULL::VARCHAR AS "crafting_chance_bonus_stat", NULL::BIGINT AS "name_id", NULL::VARCHAR AS "charm_type", NULL::BIGINT AS "unknown_2d", NULL::BIGINT AS "charm_value", NULL::BIGINT AS "found_flag_id", NULL::BIGINT AS "unknown_32", NULL::BIGINT AS "sell_markdown_shop", NULL::BIGINT AS "sell_markdown_nonshop", NULL::BIGINT AS "unknown_36", NULL::BLOB AS "unknown_37" WHERE false
;

CREATE OR REPLACE VIEW "xlce_hp_damage_data" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row", NULL::BIGINT AS "basic_total_atk", NULL::BIGINT AS "basic_total_def", NULL::BIGINT AS "basic_weapon_element_strong", NULL::BIGINT AS "basic_weapon_element_neutral", NULL::BIGINT AS "basic_weapon_element_weak", NULL::BIGINT AS "basic_factor", NULL::BIGINT AS "basic_total_str", NULL::BIGINT AS "basic_total_vit", NULL::BIGINT AS "basic_total_dex", NULL::BIGINT AS "basic_total_int", NULL::BIGINT AS "basic_total_mnd", NULL::BIGINT AS "basic_total_res", NULL::BIGINT AS "basic_skill_category_0", NULL::BIGINT AS "basic_skill_category_1", NULL::BIGINT AS "basic_skill_category_2", NULL::BIGINT AS "basic_skill_category_3", NULL::BIGINT AS "basic_skill_category_4", NULL::BIGINT AS "basic_skill_category_5", NULL::BIGINT AS "basic_skill_category_6", NULL::BIGINT AS "basic_skill_category_7", NULL::BIGINT AS "basic_skill_category_8", NULL::BIGINT AS "basic_skill_category_9", NULL::BIGINT AS "basic_skill_category_10", NULL::BIGINT AS "basic_skill_category_11", NULL::BIGINT AS "basic_skill_category_12", NULL::BIGINT AS "basic_skill_category_13", NULL::BIGINT AS "basic_skill_category_14", NULL::BIGINT AS "basic_skill_category_15", NULL::BIGINT AS "basic_skill_category_16", NULL::BIGINT AS "basic_skill_category_17", NULL::BIGINT AS "basic_skill_category_18", NULL::BIGINT AS "basic_skill_category_19", NULL::BIGINT AS "basic_skill_category_20", NULL::BIGINT AS "basic_skill_category_21", NULL::BIGINT AS "bonus_petrified", NULL::BIGINT AS "bonus_petrified_up", NULL::BIGINT AS "bonus_petrified_down", NULL::BIGINT AS "bonus_status_0", NULL::BIGINT AS "bonus_status_1", NULL::BIGINT AS "bonus_status_2", NULL::BIGINT AS "bonus_status_3", NULL::BIGINT AS "bonus_status_4", NULL::BIGINT AS "bonus_status_5", NULL::BIGINT AS "bonus_status_6", NULL::BIGINT AS "bonus_status_7", NULL::BIGINT AS "bonus_status_8", NULL::BIGINT AS "bonus_status_up_0", NULL::BIGINT AS "bonus_status_up_1", NULL::BIGINT AS "bonus_status_up_2", NULL::BIGINT AS "bonus_status_up_3", NULL::BIGINT AS "bonus_status_up_4", NULL::BIGINT AS "bonus_status_up_5", NULL::BIGINT AS "bonus_status_up_6", NULL::BIGINT AS "bonus_status_up_7", NULL::BIGINT AS "bonus_status_down_0", NULL::BIGINT AS "bonus_status_down_1", NULL::BIGINT AS "bonus_status_down_2", NULL::BIGINT AS "bonus_status_down_3", NULL::BIGINT AS "bonus_status_down_4", NULL::BIGINT AS "bonus_status_down_5", NULL::BIGINT AS "bonus_status_down_6", NULL::BIGINT AS "bonus_status_down_7", NULL::BIGINT AS "bonus_skill_0", NULL::BIGINT AS "bonus_skill_1", NULL::BIGINT AS "bonus_skill_2", NULL::BIGINT AS "bonus_skill_3", NULL::BIGINT AS "bonus_skill_4", NULL::BIGINT AS "bonus_skill_5", NULL::BIGINT AS "bonus_skill_6", NULL::BIGINT AS "bonus_skill_7", NULL::BIGINT AS "bonus_skill_8", NULL::BIGINT AS "bonus_skill_9", NULL::BIGINT AS "bonus_skill_10", NULL::BIGINT AS "bonus_skill_11", NULL::BIGINT AS "bonus_skill_12", NULL::BIGINT AS "bonus_skill_13", NULL::BIGINT AS "bonus_skill_14", NULL::BIGINT AS "bonus_skill_15", NULL::BIGINT AS "bonus_weapon_atk_0", NULL::BIGINT AS "bonus_weapon_atk_1", NULL::BIGINT AS "bonus_weapon_atk_2", NULL::BIGINT AS "bonus_weapon_def_0", NULL::BIGINT AS "bonus_weapon_def_1", NULL::BIGINT AS "bonus_weapon_def_2", NULL::BIGINT AS "bonus_tribe_atk_0", NULL::BIGINT AS "bonus_tribe_atk_1", NULL::BIGINT AS "bonus_tribe_atk_2", NULL::BIGINT AS "bonus_tribe_atk_3", NULL::BIGINT AS "bonus_tribe_atk_4", NULL::BIGINT AS "bonus_tribe_atk_5", NULL::BIGINT AS "bonus_tribe_atk_6", NULL::BIGINT AS "bonus_tribe_atk_7", NULL::BIGINT AS "bonus_tribe_atk_8", NULL::BIGINT AS "bonus_tribe_def_0", NULL::BIGINT AS "bonus_tribe_def_1", NULL::BIGINT AS "bonus_tribe_def_2", NULL::BIGINT AS "bonus_tribe_def_3", NULL::BIGINT AS "bonus_tribe_def_4", NULL::BIGINT AS "bonus_tribe_def_5", NULL::BIGINT AS "bonus_tribe_def_6", NULL::BIGINT AS "bonus_tribe_def_7", NULL::BIGINT AS "bonus_tribe_def_8", NULL::BIGINT AS "bonus_element_atk_0", NULL::BIGINT AS "bonus_element_atk_1", NULL::BIGINT AS "bonus_element_atk_2", NULL::BIGINT AS "bonus_element_atk_3", NULL::BIGINT AS "bonus_element_atk_4", NULL::BIGINT AS "bonus_element_atk_5", NULL::BIGINT AS "bonus_element_atk_6", NULL::BIGINT AS "bonus_element_atk_7", NULL::BIGINT AS "bonus_element_def_0", NULL::BIGINT AS "bonus_element_def_1", NULL::BIGINT AS "bonus_element_def_2", NULL::BIGINT AS "bonus_element_def_3", NULL::BIGINT AS "bonus_element_def_4", NULL::BIGINT AS "bonus_element_def_5", NULL::BIGINT AS "bonus_element_def_6", NULL::BIGINT AS "bonus_element_def_7", NULL::BIGINT AS "bonus_unit_element_strong", NULL::BIGINT AS "bonus_unit_element_neutral", NULL::BIGINT AS "bonus_unit_element_weak", NULL::BIGINT AS "bonus_map_element_0", NULL::BIGINT AS "bonus_map_element_1", NULL::BIGINT AS "bonus_map_element_2", NULL::BIGINT AS "bonus_map_element_3", NULL::BIGINT AS "bonus_map_element_4", NULL::BIGINT AS "bonus_map_element_5", NULL::BIGINT AS "bonus_map_element_6", NULL::BIGINT AS "bonus_map_element_7", NULL::BIGINT AS "bonus_hp_lost_percent" WHERE false
;

CREATE OR REPLACE VIEW "xlce_hp_restore_data" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row", NULL::BIGINT AS "basic_vit_unit", NULL::BIGINT AS "basic_vit_weapon", NULL::BIGINT AS "basic_vit_shield", NULL::BIGINT AS "basic_vit_head", NULL::BIGINT AS "basic_vit_body", NULL::BIGINT AS "basic_vit_arms", NULL::BIGINT AS "basic_vit_legs", NULL::BIGINT AS "basic_vit_jewelry", NULL::BIGINT AS "basic_mnd_unit", NULL::BIGINT AS "basic_mnd_weapon", NULL::BIGINT AS "basic_mnd_shield", NULL::BIGINT AS "basic_mnd_head", NULL::BIGINT AS "basic_mnd_body", NULL::BIGINT AS "basic_mnd_arms", NULL::BIGINT AS "basic_mnd_legs", NULL::BIGINT AS "basic_mnd_jewelry", NULL::BIGINT AS "basic_res_unit", NULL::BIGINT AS "basic_res_weapon", NULL::BIGINT AS "basic_res_shield", NULL::BIGINT AS "basic_res_head", NULL::BIGINT AS "basic_res_body", NULL::BIGINT AS "basic_res_arms", NULL::BIGINT AS "basic_res_legs", NULL::BIGINT AS "basic_res_jewelry", NULL::BIGINT AS "basic_skill_element_0", NULL::BIGINT AS "basic_skill_element_1", NULL::BIGINT AS "basic_skill_element_2", NULL::BIGINT AS "basic_skill_element_3", NULL::BIGINT AS "basic_skill_element_4", NULL::BIGINT AS "basic_skill_element_5", NULL::BIGINT AS "basic_skill_element_6", NULL::BIGINT AS "basic_skill_element_7", NULL::BIGINT AS "basic_skill_tribe_0", NULL::BIGINT AS "basic_skill_tribe_1", NULL::BIGINT AS "basic_skill_tribe_2", NULL::BIGINT AS "basic_skill_tribe_3", NULL::BIGINT AS "basic_skill_tribe_4", NULL::BIGINT AS "basic_skill_tribe_5", NULL::BIGINT AS "basic_skill_tribe_6", NULL::BIGINT AS "basic_skill_tribe_7", NULL::BIGINT AS "basic_skill_tribe_8", NULL::BIGINT AS "basic_status_0", NULL::BIGINT AS "basic_status_1", NULL::BIGINT AS "bonus_status_0", NULL::BIGINT AS "bonus_status_1", NULL::BIGINT AS "bonus_skill_0", NULL::BIGINT AS "bonus_skill_1", NULL::BIGINT AS "bonus_skill_2", NULL::BIGINT AS "bonus_skill_3", NULL::BIGINT AS "bonus_skill_4", NULL::BIGINT AS "bonus_status_element_up_0", NULL::BIGINT AS "bonus_status_element_up_1", NULL::BIGINT AS "bonus_status_element_up_2", NULL::BIGINT AS "bonus_status_element_up_3", NULL::BIGINT AS "bonus_status_element_up_4", NULL::BIGINT AS "bonus_status_element_up_5", NULL::BIGINT AS "bonus_status_element_up_6", NULL::BIGINT AS "bonus_status_element_up_7", NULL::BIGINT AS "bonus_status_element_down_0", NULL::BIGINT AS "bonus_status_element_down_1", NULL::BIGINT AS "bonus_status_element_down_2", NULL::BIGINT AS "bonus_status_element_down_3", NULL::BIGINT AS "bonus_status_element_down_4", NULL::BIGINT AS "bonus_status_element_down_5", NULL::BIGINT AS "bonus_status_element_down_6", NULL::BIGINT AS "bonus_status_element_down_7", NULL::BIGINT AS "bonus_arms_element_weapon_0", NULL::BIGINT AS "bonus_arms_element_weapon_1", NULL::BIGINT AS "bonus_arms_element_weapon_2", NULL::BIGINT AS "bonus_arms_element_weapon_3", NULL::BIGINT AS "bonus_arms_element_weapon_4", NULL::BIGINT AS "bonus_arms_element_weapon_5", NULL::BIGINT AS "bonus_arms_element_weapon_6", NULL::BIGINT AS "bonus_arms_element_weapon_7", NULL::BIGINT AS "bonus_arms_element_shield_0", NULL::BIGINT AS "bonus_arms_element_shield_1", NULL::BIGINT AS "bonus_arms_element_shield_2", NULL::BIGINT AS "bonus_arms_element_shield_3", NULL::BIGINT AS "bonus_arms_element_shield_4", NULL::BIGINT AS "bonus_arms_element_shield_5", NULL::BIGINT AS "bonus_arms_element_shield_6", NULL::BIGINT AS "bonus_arms_element_shield_7", NULL::BIGINT AS "bonus_arms_element_head_0", NULL::BIGINT AS "bonus_arms_element_head_1", NULL::BIGINT AS "bonus_arms_element_head_2", NULL::BIGINT AS "bonus_arms_element_head_3", NULL::BIGINT AS "bonus_arms_element_head_4", NULL::BIGINT AS "bonus_arms_element_head_5", NULL::BIGINT AS "bonus_arms_element_head_6", NULL::BIGINT AS "bonus_arms_element_head_7", NULL::BIGINT AS "bonus_arms_element_body_0", NULL::BIGINT AS "bonus_arms_element_body_1", NULL::BIGINT AS "bonus_arms_element_body_2", NULL::BIGINT AS "bonus_arms_element_body_3", NULL::BIGINT AS "bonus_arms_element_body_4", NULL::BIGINT AS "bonus_arms_element_body_5", NULL::BIGINT AS "bonus_arms_element_body_6", NULL::BIGINT AS "bonus_arms_element_body_7", NULL::BIGINT AS "bonus_arms_element_arms_0", NULL::BIGINT AS "bonus_arms_element_arms_1", NULL::BIGINT AS "bonus_arms_element_arms_2", NULL::BIGINT AS "bonus_arms_element_arms_3", NULL::BIGINT AS "bonus_arms_element_arms_4", NULL::BIGINT AS "bonus_arms_element_arms_5", NULL::BIGINT AS "bonus_arms_element_arms_6", NULL::BIGINT AS "bonus_arms_element_arms_7", NULL::BIGINT AS "bonus_arms_element_legs_0", NULL::BIGINT AS "bonus_arms_element_legs_1", NULL::BIGINT AS "bonus_arms_element_legs_2", NULL::BIGINT AS "bonus_arms_element_legs_3", NULL::BIGINT AS "bonus_arms_element_legs_4", NULL::BIGINT AS "bonus_arms_element_legs_5", NULL::BIGINT AS "bonus_arms_element_legs_6", NULL::BIGINT AS "bonus_arms_element_legs_7", NULL::BIGINT AS "bonus_arms_element_jewelry_0", NULL::BIGINT AS "bonus_arms_element_jewelry_1", NULL::BIGINT AS "bonus_arms_element_jewelry_2", NULL::BIGINT AS "bonus_arms_element_jewelry_3", NULL::BIGINT AS "bonus_arms_element_jewelry_4", NULL::BIGINT AS "bonus_arms_element_jewelry_5", NULL::BIGINT AS "bonus_arms_element_jewelry_6", NULL::BIGINT AS "bonus_arms_element_jewelry_7", NULL::BIGINT AS "bonus_map_element_0", NULL::BIGINT AS "bonus_map_element_1", NULL::BIGINT AS "bonus_map_element_2", NULL::BIGINT AS "bonus_map_element_3", NULL::BIGINT AS "bonus_map_element_4", NULL::BIGINT AS "bonus_map_element_5", NULL::BIGINT AS "bonus_map_element_6", NULL::BIGINT AS "bonus_map_element_7", NULL::BIGINT AS "bonus_buff_card_magic", NULL::BIGINT AS "weapon_element_strong", NULL::BIGINT AS "weapon_element_neutral", NULL::BIGINT AS "weapon_element_weak" WHERE false
;

CREATE OR REPLACE VIEW "xlce_tarot_card_data" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row", NULL::BIGINT AS "unknown_00", NULL::BIGINT AS "unknown_01", NULL::BIGINT AS "item_id", NULL::BIGINT AS "unknown_04", NULL::BIGINT AS "unknown_06", NULL::BIGINT AS "unknown_07", NULL::BIGINT AS "unknown_08", NULL::BIGINT AS "stat_hp_0", NULL::BIGINT AS "stat_hp_1", NULL::BIGINT AS "stat_hp_2", NULL::BIGINT AS "stat_mp_0", NULL::BIGINT AS "stat_mp_1", NULL::BIGINT AS "stat_mp_2", NULL::BIGINT AS "stat_str_0", NULL::BIGINT AS "stat_str_1", NULL::BIGINT AS "stat_str_2", NULL::BIGINT AS "stat_vit_0", NULL::BIGINT AS "stat_vit_1", NULL::BIGINT AS "stat_vit_2", NULL::BIGINT AS "stat_dex_0", NULL::BIGINT AS "stat_dex_1", NULL::BIGINT AS "stat_dex_2", NULL::BIGINT AS "stat_agi_0", NULL::BIGINT AS "stat_agi_1", NULL::BIGINT AS "stat_agi_2", NULL::BIGINT AS "stat_avd_0", NULL::BIGINT AS "stat_avd_1", NULL::BIGINT AS "stat_avd_2", NULL::BIGINT AS "stat_int_0", NULL::BIGINT AS "stat_int_1", NULL::BIGINT AS "stat_int_2", NULL::BIGINT AS "stat_mnd_0", NULL::BIGINT AS "stat_mnd_1", NULL::BIGINT AS "stat_mnd_2", NULL::BIGINT AS "stat_res_0", NULL::BIGINT AS "stat_res_1", NULL::BIGINT AS "stat_res_2", NULL::BIGINT AS "element_vyce_0", NULL::BIGINT AS "element_vyce_1", NULL::BIGINT AS "element_vyce_2", NULL::BIGINT AS "element_catiua_0", NULL::BIGINT AS "element_catiua_1", NULL::BIGINT AS "element_catiua_2", NULL::BIGINT AS "element_donnalto_0", NULL::BIGINT AS "element_donnalto_1", NULL::BIGINT AS "element_donnalto_2", NULL::BIGINT AS "element_sara_0", NULL::BIGINT AS "element_sara_1", NULL::BIGINT AS "element_sara_2", NULL::BIGINT AS "element_voltare_0", NULL::BIGINT AS "element_voltare_1", NULL::BIGINT AS "element_voltare_2", NULL::BIGINT AS "element_felicia_0", NULL::BIGINT AS "element_felicia_1", NULL::BIGINT AS "element_felicia_2", NULL::BIGINT AS "unknown_39" WHERE false
;

CREATE OR REPLACE VIEW "xlce_item_category_data" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row", NULL::BIGINT AS "attack_short", NULL::BIGINT AS "attack_long", NULL::BIGINT AS "weapon_short", NULL::BIGINT AS "weapon_long", NULL::BIGINT AS "parry_short", NULL::BIGINT AS "parry_long", NULL::BIGINT AS "guard_short", NULL::BIGINT AS "range_up", NULL::BIGINT AS "range_down", NULL::BLOB AS "unknown_09" WHERE false
;

CREATE OR REPLACE VIEW "xlce_param_data" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row", NULL::BIGINT AS "value" WHERE false
;

CREATE OR REPLACE VIEW "xlce_arms_level_sync_data" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row", NULL::BIGINT AS "str", NULL::BIGINT AS "vit", NULL::BIGINT AS "dex", NULL::BIGINT AS "agl", NULL::BIGINT AS "avd", NULL::BIGINT AS "int", NULL::BIGINT AS "mnd", NULL::BIGINT AS "res", NULL::BIGINT AS "luk" WHERE false
;

CREATE OR REPLACE VIEW "xlce_buff_card_data" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row", NULL::BIGINT AS "effect_index", NULL::BIGINT AS "unknown_02", NULL::BIGINT AS "unknown_04" WHERE false
;

CREATE OR REPLACE VIEW "xlce_battle_entry_unit" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row", NULL::BIGINT AS "name_id", NULL::BIGINT AS "unit_template_id", NULL::BIGINT AS "event_id", NULL::BIGINT AS "random_name_base_id", NULL::BIGINT AS "class_id", NULL::BIGINT AS "unknown_07", NULL::BIGINT AS "unit_level_base", NULL::BIGINT AS "unit_level_modifier", NULL::BIGINT AS "position_x", NULL::BIGINT AS "position_z", NULL::BIGINT AS "facing", NULL::BIGINT AS "unknown_0d", NULL::BIGINT AS "unknown_0e", NULL::BIGINT AS "unknown_0f", NULL::BIGINT AS "unknown_10", NULL::BIGINT AS "guest", NULL::BIGINT AS "leader", NULL::BIGINT AS "target", NULL::BIGINT AS "alignment", NULL::BIGINT AS "loyalty", NULL::BIGINT AS "clan", NULL::BIGINT AS "union", NULL::BIGINT AS "unknown_18", NULL::BIGINT AS "unknown_19", NULL::BIGINT AS "unknown_1a", NULL::BIGINT AS "unknown_1b", NULL::BIGINT AS "unknown_1c", NULL::BIGINT AS "unknown_1d", NULL::BIGINT AS "zombie", NULL::BIGINT AS "subtarget", NULL::BIGINT AS "unknown_20", NULL::BLOB AS "unknown_21", NULL::BIGINT AS "skill_0_id", NULL::BIGINT AS "skill_0_rank", NULL::BIGINT AS "skill_1_id", NULL::BIGINT AS "skill_1_rank", NULL::BIGINT AS "skill_2_id", NULL::BIGINT AS "skill_2_rank", NULL::BIGINT AS "skill_3_id", NULL::BIGINT AS "skill_3_rank", NULL::BIGINT AS "skill_4_id", NULL::BIGINT AS "skill_4_rank", NULL::BIGINT AS "skill_5_id", NULL::BIGINT AS "skill_5_rank", NULL::BIGINT AS "skill_6_id", NULL::BIGINT AS "skill_6_rank", NULL::BIGINT AS "skill_7_id", NULL::BIGINT AS "skill_7_rank", NULL::BIGINT AS "skill_8_id", NULL::BIGINT AS "skill_8_rank", NULL::BIGINT AS "skill_9_id", NULL::BIGINT AS "skill_9_rank", NULL::BIGINT AS "arms_0_id", NULL::BIGINT AS "arms_0_drop_chance", NULL::BIGINT AS "unknown_4d", NULL::BIGINT AS "arms_1_id", NULL::BIGINT AS "arms_1_drop_chance", NULL::BIGINT AS "unknown_51", NULL::BIGINT AS "arms_2_id", NULL::BIGINT AS "arms_2_drop_chance", NULL::BIGINT AS "unknown_55", NULL::BIGINT AS "arms_3_id", NULL::BIGINT AS "arms_3_drop_chance", NULL::BIGINT AS "unknown_59", NULL::BIGINT AS "arms_4_id", NULL::BIGINT AS "arms_4_drop_chance", NULL::BIGINT AS "unknown_5d", NULL::BIGINT AS "arms_5_id", NULL::BIGINT AS "arms_5_drop_chance", NULL::BIGINT AS "unknown_61", NULL::BIGINT AS "arms_6_id", NULL::BIGINT AS "arms_6_drop_chance", NULL::BIGINT AS "unknown_65", NULL::BIGINT AS "item_0_id", NULL::BIGINT AS "item_0_drop_chance", NULL::BIGINT AS "unknown_69", NULL::BIGINT AS "item_1_id", NULL::BIGINT AS "item_1_drop_chance", NULL::BIGINT AS "unknown_6d", NULL::BIGINT AS "item_2_id", NULL::BIGINT AS "item_2_drop_chance", NULL::BIGINT AS "unknown_71", NULL::BIGINT AS "item_3_id", NULL::BIGINT AS "item_3_drop_chance", NULL::BIGINT AS "unknown_75", NULL::BIGINT AS "drop_0_id", NULL::BIGINT AS "drop_0_quantity", NULL::BIGINT AS "drop_0_drop_chance", NULL::BIGINT AS "drop_1_id", NULL::BIGINT AS "drop_1_quantity", NULL::BIGINT AS "drop_1_drop_chance", NULL::BIGINT AS "drop_2_id", NULL::BIGINT AS "drop_2_quantity", NULL::BIGINT AS "drop_2_drop_chance", NULL::BIGINT AS "drop_3_id", NULL::BIGINT AS "drop_3_quantity", NULL::BIGINT AS "drop_3_drop_chance", NULL::BIGINT AS "equip_spell_ids_0", NULL::BIGINT AS "equip_spell_ids_1", NULL::BIGINT AS "equip_spell_ids_2", NULL::BIGINT AS "equip_spell_ids_3", NULL::BIGINT AS "unknown_8e", NULL::BIGINT AS "unknown_8f", NULL::BIGINT AS "unknown_90", NULL::BIGINT AS "unknown_91", NULL::BIGINT AS "unknown_92", NULL::BIGINT AS "unknown_93", NULL::BIGINT AS "ai_script_data_id", NULL::BIGINT AS "unknown_95", NULL::BIGINT AS "unknown_96", NULL::BIGINT AS "element", NULL::BIGINT AS "scream_voice_id", NULL::BIGINT AS "disable_persuade", NULL::BIGINT AS "unknown_9b", NULL::BIGINT AS "equip_finisher_ids_0", NULL::BIGINT AS "equip_finisher_ids_1", NULL::BIGINT AS "equip_finisher_ids_2", NULL::BIGINT AS "equip_finisher_ids_3", NULL::BIGINT AS "equip_finisher_ids_4", NULL::BIGINT AS "equip_finisher_ids_5", NULL::BIGINT AS "equip_finisher_ids_6", NULL::BIGINT AS "equip_finisher_ids_7", NULL::BIGINT AS "equip_finishers_auto", NULL::BIGINT AS "equip_buff_card_ids_0", NULL::BIGINT AS "equip_buff_card_ids_1", NULL::BIGINT AS "equip_buff_card_ids_2", NULL::BIGINT AS "equip_buff_card_ids_3", NULL::BLOB AS "unknown_b1", NULL::BIGINT AS "other_drop_0_id", NULL::BIGINT AS "other_drop_0_quantity", NULL::BIGINT AS "other_drop_0_drop_chance", NULL::BIGINT AS "other_drop_1_id", NULL::BIGINT AS "other_drop_1_quantity", NULL::BIGINT AS "other_drop_1_drop_chance", NULL::BIGINT AS "other_drop_2_id", NULL::BIGINT AS "other_drop_2_quantity", NULL::BIGINT AS "other_drop_2_drop_chance", NULL::BIGINT AS "other_drop_3_id", NULL::BIGINT AS "other_drop_3_quantity", NULL::BIGINT AS "other_drop_3_drop_chance", NULL::BIGINT AS "unknown_c2", NULL::BIGINT AS "unknown_c3" WHERE false
;

CREATE OR REPLACE VIEW "txte_header" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row_size" WHERE false
;

CREATE OR REPLACE VIEW "txte_raw" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row", NULL::BLOB AS "hex" WHERE false
;

CREATE OR REPLACE VIEW "txte_texts" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row", NULL::VARCHAR AS "key", NULL::VARCHAR AS "text", NULL::VARCHAR AS "gender", NULL::VARCHAR AS "unknown_18" WHERE false
;

CREATE OR REPLACE VIEW "txte_psp_texts" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row", NULL::VARCHAR AS "key", NULL::VARCHAR AS "text", NULL::VARCHAR AS "gender", NULL::VARCHAR AS "unknown_0c" WHERE false
;

CREATE OR REPLACE VIEW "filetable_header" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "unknown_06", NULL::VARCHAR AS "title_id_1", NULL::VARCHAR AS "title_id_2", NULL::BIGINT AS "unknown_30", NULL::BIGINT AS "unknown_32", NULL::BIGINT AS "parental_level", NULL::BLOB AS "unknown_34" WHERE false
;

CREATE OR REPLACE VIEW "filetable_names" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "hash", NULL::BIGINT AS "directory_id", NULL::BIGINT AS "file_id" WHERE false
;

CREATE OR REPLACE VIEW "filetable_directories" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "id", NULL::BIGINT AS "obfuscated", NULL::BIGINT AS "block_shift", NULL::BIGINT AS "base", NULL::BIGINT AS "unknown_08", NULL::BIGINT AS "installable", NULL::BIGINT AS "batch_count", NULL::BIGINT AS "name_count", NULL::BIGINT AS "first_name", NULL::BIGINT AS "batch_offset", NULL::BIGINT AS "install_base" WHERE false
;

CREATE OR REPLACE VIEW "filetable_batches" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "directory", NULL::BIGINT AS "first_file_id", NULL::BIGINT AS "file_count", NULL::BIGINT AS "kind" WHERE false
;

CREATE OR REPLACE VIEW "filetable" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "directory", NULL::BIGINT AS "file_id", NULL::VARCHAR AS "path", NULL::BIGINT AS "size", NULL::BIGINT AS "block" WHERE false
;

CREATE OR REPLACE VIEW "pspbin" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "index", NULL::BIGINT AS "offset", NULL::BIGINT AS "size" WHERE false
;

CREATE OR REPLACE VIEW "pakd" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "index", NULL::BIGINT AS "id" WHERE false
;

CREATE OR REPLACE VIEW "zip" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "name", NULL::VARCHAR AS "method", NULL::BIGINT AS "file_order", NULL::BIGINT AS "version", NULL::BIGINT AS "flags", NULL::BIGINT AS "time", NULL::BIGINT AS "date", NULL::BLOB AS "extra", NULL::BIGINT AS "blank_fields", NULL::BIGINT AS "descriptor_signed", NULL::BIGINT AS "made_by", NULL::BIGINT AS "central_version", NULL::BIGINT AS "central_flags", NULL::BIGINT AS "central_time", NULL::BIGINT AS "central_date", NULL::BIGINT AS "disk", NULL::BIGINT AS "internal_attributes", NULL::BIGINT AS "external_attributes", NULL::BLOB AS "central_extra", NULL::BLOB AS "comment" WHERE false
;

CREATE OR REPLACE VIEW "zip_archive" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BLOB AS "comment" WHERE false
;

CREATE OR REPLACE VIEW "zip64" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "member", NULL::BIGINT AS "local_marked", NULL::BIGINT AS "local_blank", NULL::BIGINT AS "central_marked" WHERE false
;

CREATE OR REPLACE VIEW "zip64_end" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "made_by", NULL::BIGINT AS "version", NULL::BLOB AS "extensible", NULL::BIGINT AS "disks", NULL::BIGINT AS "marked" WHERE false
;

CREATE OR REPLACE VIEW "bram" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "image_size", NULL::BIGINT AS "memory_end", NULL::BLOB AS "reserved" WHERE false
;

CREATE OR REPLACE VIEW "bram_entries" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "number", NULL::BIGINT AS "id", NULL::VARCHAR AS "name", NULL::BIGINT AS "selected_slot", NULL::BLOB AS "data" WHERE false
;

CREATE OR REPLACE VIEW "bram_slots" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "save", NULL::BIGINT AS "slot", NULL::BIGINT AS "campaign", NULL::BIGINT AS "health", NULL::BIGINT AS "stamina", NULL::BIGINT AS "mana", NULL::BIGINT AS "luck", NULL::BIGINT AS "strength", NULL::BIGINT AS "dexterity", NULL::BIGINT AS "wisdom", NULL::BIGINT AS "vitality", NULL::BIGINT AS "anti_magic", NULL::BIGINT AS "anti_fire", NULL::BIGINT AS "temporary_experience_0", NULL::BIGINT AS "temporary_experience_1", NULL::BIGINT AS "temporary_experience_2", NULL::BIGINT AS "temporary_experience_3", NULL::BIGINT AS "temporary_experience_4", NULL::BIGINT AS "temporary_experience_5", NULL::BIGINT AS "temporary_experience_6", NULL::BIGINT AS "temporary_experience_7", NULL::BIGINT AS "temporary_experience_8", NULL::BIGINT AS "temporary_experience_9", NULL::BIGINT AS "temporary_experience_10", NULL::BIGINT AS "temporary_experience_11", NULL::BIGINT AS "temporary_experience_12", NULL::BIGINT AS "temporary_experience_13", NULL::BIGINT AS "temporary_experience_14", NULL::BIGINT AS "temporary_experience_15", NULL::BIGINT AS "temporary_experience_16", NULL::BIGINT AS "temporary_experience_17", NULL::BIGINT AS "temporary_experience_18", NULL::BIGINT AS "temporary_experience_19", NULL::BIGINT AS "experience_0", NULL::BIGINT AS "experience_1", NULL::BIGINT AS "experience_2", NULL::BIGINT AS "experience_3", NULL::BIGINT AS "experience_4", NULL::BIGINT AS "experience_5", NULL::BIGINT AS "experience_6", NULL::BIGINT AS "experience_7", NULL::BIGINT AS "experience_8", NULL::BIGINT AS "experience_9", NULL::BIGINT AS "experience_10", NULL::BIGINT AS "experience_11", NULL::BIGINT AS "experience_12", NULL::BIGINT AS "experience_13", NULL::BIGINT AS "experience_14", NULL::BIGINT AS "experience_15", NULL::BIGINT AS "experience_16", NULL::BIGINT AS "experience_17", NULL::BIGINT AS "experience_18", NULL::BIGINT AS "experience_19", NULL::BLOB AS "padding" WHERE false
;

CREATE OR REPLACE VIEW "cdtrack" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "first_sector", NULL::VARCHAR AS "kind", NULL::BIGINT AS "sectors", NULL::BIGINT AS "lba", NULL::BIGINT AS "damaged" WHERE false
;

CREATE OR REPLACE VIEW "cue" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "line", NULL::VARCHAR AS "command", NULL::BIGINT AS "number", NULL::VARCHAR AS "text", NULL::VARCHAR AS "mode", NULL::BIGINT AS "minutes", NULL::BIGINT AS "seconds", NULL::BIGINT AS "frames", NULL::VARCHAR AS "layout" WHERE false
;

CREATE OR REPLACE VIEW "theron_dungeons" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "dungeon", NULL::BIGINT AS "pointer_base", NULL::BIGINT AS "category_11_count", NULL::BIGINT AS "category_12_count", NULL::BIGINT AS "category_13_count" WHERE false
;

CREATE OR REPLACE VIEW "theron_maps" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "dungeon", NULL::BIGINT AS "map", NULL::BIGINT AS "width", NULL::BIGINT AS "height", NULL::BIGINT AS "x_offset", NULL::BIGINT AS "y_offset", NULL::BIGINT AS "id", NULL::BIGINT AS "unknown_1", NULL::BIGINT AS "unknown_2", NULL::BIGINT AS "creature_count", NULL::BIGINT AS "experience_modifier", NULL::BIGINT AS "door_type_0", NULL::BIGINT AS "door_type_1", NULL::BIGINT AS "list_a", NULL::BIGINT AS "list_b" WHERE false
;

CREATE OR REPLACE VIEW "theron_columns" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "dungeon", NULL::BIGINT AS "map", NULL::BIGINT AS "x", NULL::BIGINT AS "refs_before" WHERE false
;

CREATE OR REPLACE VIEW "theron_tiles" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "dungeon", NULL::BIGINT AS "map", NULL::BIGINT AS "x", NULL::BIGINT AS "y", NULL::BIGINT AS "attributes", NULL::BIGINT AS "has_things", NULL::VARCHAR AS "family" WHERE false
;

CREATE OR REPLACE VIEW "theron_ground_refs" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "dungeon", NULL::BIGINT AS "map", NULL::BIGINT AS "x", NULL::BIGINT AS "y", NULL::BIGINT AS "record", NULL::BIGINT AS "category", NULL::BIGINT AS "position" WHERE false
;

CREATE OR REPLACE VIEW "theron_door" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "dungeon", NULL::BIGINT AS "record", NULL::BIGINT AS "next", NULL::BIGINT AS "type", NULL::BIGINT AS "ornament", NULL::BIGINT AS "opens_upward", NULL::BIGINT AS "button", NULL::BIGINT AS "destroyable", NULL::BIGINT AS "bashable", NULL::BIGINT AS "unknown" WHERE false
;

CREATE OR REPLACE VIEW "theron_teleporter" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "dungeon", NULL::BIGINT AS "record", NULL::BIGINT AS "next", NULL::BIGINT AS "target_x", NULL::BIGINT AS "target_y", NULL::BIGINT AS "rotation", NULL::BIGINT AS "absolute_rotation", NULL::BIGINT AS "scope", NULL::BIGINT AS "sound", NULL::BIGINT AS "unknown_1", NULL::BIGINT AS "target_map", NULL::BIGINT AS "unknown_2" WHERE false
;

CREATE OR REPLACE VIEW "theron_text" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "dungeon", NULL::BIGINT AS "record", NULL::BIGINT AS "next", NULL::BIGINT AS "visible", NULL::BIGINT AS "flags", NULL::BIGINT AS "word" WHERE false
;

CREATE OR REPLACE VIEW "theron_actuator" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "dungeon", NULL::BIGINT AS "record", NULL::BIGINT AS "next", NULL::BIGINT AS "type", NULL::BIGINT AS "value", NULL::BIGINT AS "unknown_1", NULL::BIGINT AS "once", NULL::BIGINT AS "effect", NULL::BIGINT AS "revert", NULL::BIGINT AS "sound", NULL::BIGINT AS "delay", NULL::BIGINT AS "local", NULL::BIGINT AS "graphic", NULL::BIGINT AS "unknown_2", NULL::BIGINT AS "facing", NULL::BIGINT AS "target_x", NULL::BIGINT AS "target_y" WHERE false
;

CREATE OR REPLACE VIEW "theron_creature" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "dungeon", NULL::BIGINT AS "record", NULL::BIGINT AS "next", NULL::BIGINT AS "possessions", NULL::BIGINT AS "type", NULL::BIGINT AS "positions", NULL::BIGINT AS "health_0", NULL::BIGINT AS "health_1", NULL::BIGINT AS "health_2", NULL::BIGINT AS "health_3", NULL::BIGINT AS "unknown_1", NULL::BIGINT AS "number", NULL::BIGINT AS "unknown_2", NULL::BIGINT AS "direction_and_flags" WHERE false
;

CREATE OR REPLACE VIEW "theron_weapon" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "dungeon", NULL::BIGINT AS "record", NULL::BIGINT AS "next", NULL::BIGINT AS "type", NULL::BIGINT AS "keep", NULL::BIGINT AS "cursed", NULL::BIGINT AS "poisoned", NULL::BIGINT AS "charges", NULL::BIGINT AS "broken", NULL::BIGINT AS "unknown" WHERE false
;

CREATE OR REPLACE VIEW "theron_clothing" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "dungeon", NULL::BIGINT AS "record", NULL::BIGINT AS "next", NULL::BIGINT AS "type", NULL::BIGINT AS "keep", NULL::BIGINT AS "cursed", NULL::BIGINT AS "unknown_1", NULL::BIGINT AS "broken", NULL::BIGINT AS "unknown_2" WHERE false
;

CREATE OR REPLACE VIEW "theron_scroll" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "dungeon", NULL::BIGINT AS "record", NULL::BIGINT AS "next", NULL::BIGINT AS "text", NULL::BIGINT AS "closed", NULL::BIGINT AS "unknown" WHERE false
;

CREATE OR REPLACE VIEW "theron_potion" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "dungeon", NULL::BIGINT AS "record", NULL::BIGINT AS "next", NULL::BIGINT AS "power", NULL::BIGINT AS "type", NULL::BIGINT AS "unknown", NULL::BIGINT AS "keep" WHERE false
;

CREATE OR REPLACE VIEW "theron_container" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "dungeon", NULL::BIGINT AS "record", NULL::BIGINT AS "next", NULL::BIGINT AS "contents", NULL::BLOB AS "unknown" WHERE false
;

CREATE OR REPLACE VIEW "theron_misc" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "dungeon", NULL::BIGINT AS "record", NULL::BIGINT AS "next", NULL::BIGINT AS "type", NULL::BIGINT AS "keep", NULL::BIGINT AS "unknown", NULL::BIGINT AS "capacity" WHERE false
;

CREATE OR REPLACE VIEW "theron_missile" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "dungeon", NULL::BIGINT AS "record", NULL::BIGINT AS "next", NULL::BLOB AS "unknown_1", NULL::BIGINT AS "spell", NULL::BIGINT AS "power", NULL::BLOB AS "unknown_2" WHERE false
;

CREATE OR REPLACE VIEW "theron_cloud" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "dungeon", NULL::BIGINT AS "record", NULL::BIGINT AS "next", NULL::BIGINT AS "power", NULL::BIGINT AS "spell" WHERE false
;

CREATE OR REPLACE VIEW "theron_strings" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "dungeon", NULL::BIGINT AS "word", NULL::VARCHAR AS "text", NULL::BIGINT AS "terminated", NULL::BIGINT AS "padding", NULL::VARCHAR AS "high_bits" WHERE false
;

CREATE OR REPLACE VIEW "theron_items" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "dungeon", NULL::BIGINT AS "item", NULL::BIGINT AS "type", NULL::VARCHAR AS "name" WHERE false
;

CREATE OR REPLACE VIEW "fastfile" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "compressed_flag", NULL::BIGINT AS "transient_kind", NULL::BIGINT AS "padding", NULL::BIGINT AS "resident_hash", NULL::BIGINT AS "always_loaded_size", NULL::UBIGINT AS "preload_capacity", NULL::UBIGINT AS "block_0", NULL::UBIGINT AS "block_1", NULL::UBIGINT AS "block_2", NULL::UBIGINT AS "block_3", NULL::UBIGINT AS "block_4", NULL::UBIGINT AS "block_5", NULL::UBIGINT AS "block_6", NULL::UBIGINT AS "block_7", NULL::BLOB AS "q_cipher", NULL::BIGINT AS "chunk_size", NULL::VARCHAR AS "codec" WHERE false
;

CREATE OR REPLACE VIEW "zone_reads" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "body_offset", NULL::BIGINT AS "file_bytes", NULL::BIGINT AS "block", NULL::BIGINT AS "block_offset", NULL::BIGINT AS "block_bytes" WHERE false
;

CREATE OR REPLACE VIEW "zone_aabb_tree" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::DOUBLE AS "center_0", NULL::DOUBLE AS "center_1", NULL::DOUBLE AS "center_2", NULL::DOUBLE AS "halfSize_0", NULL::DOUBLE AS "halfSize_1", NULL::DOUBLE AS "halfSize_2", NULL::BIGINT AS "surfaceCount", NULL::BIGINT AS "firstSurface", NULL::BIGINT AS "childrenOffset", NULL::BIGINT AS "childCount", NULL::BIGINT AS "smodelIndexCount", NULL::VARCHAR AS "smodelIndexes_ptr", NULL::BLOB AS "smodelIndexes_data", NULL::BIGINT AS "smodelIndexes_file" WHERE false
;

CREATE OR REPLACE VIEW "zone_asset_entry" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::VARCHAR AS "type", NULL::BIGINT AS "type_id", NULL::VARCHAR AS "item_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_brush_model" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::DOUBLE AS "center_0", NULL::DOUBLE AS "center_1", NULL::DOUBLE AS "center_2", NULL::DOUBLE AS "halfSize_0", NULL::DOUBLE AS "halfSize_1", NULL::DOUBLE AS "halfSize_2", NULL::DOUBLE AS "radius", NULL::BIGINT AS "firstSurface", NULL::BIGINT AS "surfaceCount", NULL::BIGINT AS "mdaoVolume", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_cell" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::DOUBLE AS "center_0", NULL::DOUBLE AS "center_1", NULL::DOUBLE AS "center_2", NULL::DOUBLE AS "halfSize_0", NULL::DOUBLE AS "halfSize_1", NULL::DOUBLE AS "halfSize_2", NULL::BIGINT AS "portalCount", NULL::VARCHAR AS "portals_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_cell_transient_info" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "treeIndex", NULL::BIGINT AS "zone" WHERE false
;

CREATE OR REPLACE VIEW "zone_cell_tree" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::VARCHAR AS "aabbTree_ptr", NULL::BIGINT AS "aabbTree_count" WHERE false
;

CREATE OR REPLACE VIEW "zone_com_light" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::VARCHAR AS "defName_ptr", NULL::VARCHAR AS "defName", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_com_map" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "primaryLightCount", NULL::BIGINT AS "transientTableSize", NULL::BIGINT AS "numUmbraGates", NULL::VARCHAR AS "name_ptr", NULL::VARCHAR AS "name", NULL::VARCHAR AS "primaryLights_ptr", NULL::VARCHAR AS "transientTable_ptr", NULL::BLOB AS "transientTable_data", NULL::BIGINT AS "transientTable_file", NULL::VARCHAR AS "userName_ptr", NULL::VARCHAR AS "userName", NULL::VARCHAR AS "umbraGateNames_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_constant_buffer" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "vsSize", NULL::BIGINT AS "hsSize", NULL::BIGINT AS "dsSize", NULL::BIGINT AS "psSize", NULL::VARCHAR AS "vsData_ptr", NULL::BLOB AS "vsData_data", NULL::BIGINT AS "vsData_file", NULL::VARCHAR AS "hsData_ptr", NULL::BLOB AS "hsData_data", NULL::BIGINT AS "hsData_file", NULL::VARCHAR AS "dsData_ptr", NULL::BLOB AS "dsData_data", NULL::BIGINT AS "dsData_file", NULL::VARCHAR AS "psData_ptr", NULL::BLOB AS "psData_data", NULL::BIGINT AS "psData_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_dpvs_dynamic" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "modelWords", NULL::BIGINT AS "brushWords", NULL::BIGINT AS "modelClients", NULL::BIGINT AS "brushClients", NULL::VARCHAR AS "modelCellBits_ptr", NULL::VARCHAR AS "brushCellBits_ptr", NULL::VARCHAR AS "modelVis_0_ptr", NULL::VARCHAR AS "brushVis_0_ptr", NULL::VARCHAR AS "modelVis_1_ptr", NULL::VARCHAR AS "brushVis_1_ptr", NULL::VARCHAR AS "modelVis_2_ptr", NULL::VARCHAR AS "brushVis_2_ptr", NULL::VARCHAR AS "modelVis_3_ptr", NULL::VARCHAR AS "brushVis_3_ptr", NULL::VARCHAR AS "modelVis_4_ptr", NULL::VARCHAR AS "brushVis_4_ptr", NULL::VARCHAR AS "modelVis_5_ptr", NULL::VARCHAR AS "brushVis_5_ptr", NULL::VARCHAR AS "modelVis_6_ptr", NULL::VARCHAR AS "brushVis_6_ptr", NULL::VARCHAR AS "modelVis_7_ptr", NULL::VARCHAR AS "brushVis_7_ptr", NULL::VARCHAR AS "modelVis_8_ptr", NULL::VARCHAR AS "brushVis_8_ptr", NULL::VARCHAR AS "modelVis_9_ptr", NULL::VARCHAR AS "brushVis_9_ptr", NULL::VARCHAR AS "modelVis_10_ptr", NULL::VARCHAR AS "brushVis_10_ptr", NULL::VARCHAR AS "modelVis_11_ptr", NULL::VARCHAR AS "brushVis_11_ptr", NULL::VARCHAR AS "modelVis_12_ptr", NULL::VARCHAR AS "brushVis_12_ptr", NULL::VARCHAR AS "modelVis_13_ptr", NULL::VARCHAR AS "brushVis_13_ptr", NULL::VARCHAR AS "modelVis_14_ptr", NULL::VARCHAR AS "brushVis_14_ptr", NULL::VARCHAR AS "modelVis_15_ptr", NULL::VARCHAR AS "brushVis_15_ptr", NULL::VARCHAR AS "modelVis_16_ptr", NULL::VARCHAR AS "brushVis_16_ptr", NULL::VARCHAR AS "modelVis_17_ptr", NULL::VARCHAR AS "brushVis_17_ptr", NULL::VARCHAR AS "modelVis_18_ptr", NULL::VARCHAR AS "brushVis_18_ptr", NULL::VARCHAR AS "modelVis_19_ptr", NULL::VARCHAR AS "brushVis_19_ptr", NULL::VARCHAR AS "modelVis_20_ptr", NULL::VARCHAR AS "brushVis_20_ptr", NULL::VARCHAR AS "modelVis_21_ptr", NULL::VARCHAR AS "brushVis_21_ptr", NULL::VARCHAR AS "modelVis_22_ptr", NULL::VARCHAR AS "brushVis_22_ptr", NULL::VARCHAR AS "modelVis_23_ptr", NULL::VARCHAR AS "brushVis_23_ptr", NULL::VARCHAR AS "modelVis_24_ptr", NULL::VARCHAR AS "brushVis_24_ptr", NULL::VARCHAR AS "modelVis_25_ptr", NULL::VARCHAR AS "brushVis_25_ptr", NULL::VARCHAR AS "modelVis_26_ptr", NULL::VARCHAR AS "brushVis_26_ptr", NULL::VARCHAR AS "modelVis_27_ptr", NULL::VARCHAR AS "brushVis_27_ptr", NULL::VARCHAR AS "modelVis_28_ptr", NULL::VARCHAR AS "brushVis_28_ptr", NULL::VARCHAR AS "modelVis_29_ptr", NULL::VARCHAR AS "brushVis_29_ptr", NULL::VARCHAR AS "modelVis_30_ptr", NULL::VARCHAR AS "brushVis_30_ptr", NULL::VARCHAR AS "modelVis_31_ptr", NULL::VARCHAR AS "brushVis_31_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_dpvs_static" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "smodelWords", NULL::BIGINT AS "surfaceWords", NULL::BIGINT AS "lightWords", NULL::BIGINT AS "probeWords", NULL::BIGINT AS "volumetricWords", NULL::BIGINT AS "decalWords", NULL::BIGINT AS "sunShadowOptCount", NULL::BIGINT AS "sunSurfWords", NULL::VARCHAR AS "smodelVis_0_ptr", NULL::VARCHAR AS "smodelVis_1_ptr", NULL::VARCHAR AS "smodelVis_2_ptr", NULL::VARCHAR AS "smodelVis_3_ptr", NULL::VARCHAR AS "smodelVis_4_ptr", NULL::VARCHAR AS "smodelVis_5_ptr", NULL::VARCHAR AS "smodelVis_6_ptr", NULL::VARCHAR AS "smodelVis_7_ptr", NULL::VARCHAR AS "smodelVis_8_ptr", NULL::VARCHAR AS "smodelVis_9_ptr", NULL::VARCHAR AS "smodelVis_10_ptr", NULL::VARCHAR AS "smodelVis_11_ptr", NULL::VARCHAR AS "smodelVis_12_ptr", NULL::VARCHAR AS "smodelVis_13_ptr", NULL::VARCHAR AS "smodelVis_14_ptr", NULL::VARCHAR AS "smodelVis_15_ptr", NULL::VARCHAR AS "smodelVis_16_ptr", NULL::VARCHAR AS "smodelVis_17_ptr", NULL::VARCHAR AS "smodelVis_18_ptr", NULL::VARCHAR AS "smodelVis_19_ptr", NULL::VARCHAR AS "smodelVis_20_ptr", NULL::VARCHAR AS "smodelVis_21_ptr", NULL::VARCHAR AS "smodelVis_22_ptr", NULL::VARCHAR AS "smodelVis_23_ptr", NULL::VARCHAR AS "smodelVis_24_ptr", NULL::VARCHAR AS "smodelVis_25_ptr", NULL::VARCHAR AS "smodelVis_26_ptr", NULL::VARCHAR AS "smodelVis_27_ptr", NULL::VARCHAR AS "smodelVis_28_ptr", NULL::VARCHAR AS "smodelVis_29_ptr", NULL::VARCHAR AS "smodelVis_30_ptr", NULL::VARCHAR AS "smodelVis_31_ptr", NULL::VARCHAR AS "surfaceVis_0_ptr", NULL::VARCHAR AS "surfaceVis_1_ptr", NULL::VARCHAR AS "surfaceVis_2_ptr", NULL::VARCHAR AS "surfaceVis_3_ptr", NULL::VARCHAR AS "surfaceVis_4_ptr", NULL::VARCHAR AS "surfaceVis_5_ptr", NULL::VARCHAR AS "surfaceVis_6_ptr", NULL::VARCHAR AS "surfaceVis_7_ptr", NULL::VARCHAR AS "surfaceVis_8_ptr", NULL::VARCHAR AS "surfaceVis_9_ptr", NULL::VARCHAR AS "surfaceVis_10_ptr", NULL::VARCHAR AS "surfaceVis_11_ptr", NULL::VARCHAR AS "surfaceVis_12_ptr", NULL::VARCHAR AS "surfaceVis_13_ptr", NULL::VARCHAR AS "surfaceVis_14_ptr", NULL::VARCHAR AS "surfaceVis_15_ptr", NULL::VARCHAR AS "surfaceVis_16_ptr", NULL::VARCHAR AS "surfaceVis_17_ptr", NULL::VARCHAR AS "surfaceVis_18_ptr", NULL::VARCHAR AS "surfaceVis_19_ptr", NULL::VARCHAR AS "surfaceVis_20_ptr", NULL::VARCHAR AS "surfaceVis_21_ptr", NULL::VARCHAR AS "surfaceVis_22_ptr", NULL::VARCHAR AS "surfaceVis_23_ptr", NULL::VARCHAR AS "surfaceVis_24_ptr", NULL::VARCHAR AS "surfaceVis_25_ptr", NULL::VARCHAR AS "surfaceVis_26_ptr", NULL::VARCHAR AS "surfaceVis_27_ptr", NULL::VARCHAR AS "surfaceVis_28_ptr", NULL::VARCHAR AS "surfaceVis_29_ptr", NULL::VARCHAR AS "surfaceVis_30_ptr", NULL::VARCHAR AS "surfaceVis_31_ptr", NULL::VARCHAR AS "primaryLightVisData_ptr", NULL::VARCHAR AS "reflectionProbeVisData_ptr", NULL::VARCHAR AS "volumetricVisData_ptr", NULL::VARCHAR AS "decalVisData_ptr", NULL::VARCHAR AS "sortedSurfIndex_ptr", NULL::BLOB AS "sortedSurfIndex_data", NULL::BIGINT AS "sortedSurfIndex_file", NULL::VARCHAR AS "sortedSmodelIndices_ptr", NULL::BLOB AS "sortedSmodelIndices_data", NULL::BIGINT AS "sortedSmodelIndices_file", NULL::VARCHAR AS "surfaceCastsSunShadow_ptr", NULL::VARCHAR AS "surfaceCastsSunShadowOpt_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_draw" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "reindexCount", NULL::BIGINT AS "packedLightmapCount", NULL::BIGINT AS "decalVolumeMaterialCount", NULL::BIGINT AS "decalVolumeMaskCount", NULL::BIGINT AS "decalVolumeCollectionCount", NULL::BIGINT AS "lightGridKind", NULL::BIGINT AS "lightmapKind", NULL::BIGINT AS "lightmapCount", NULL::BIGINT AS "transientZoneCount", NULL::BIGINT AS "volumetricCount", NULL::DOUBLE AS "bakedLightScale", NULL::BIGINT AS "compressedSunShadowSize", NULL::VARCHAR AS "reindexElement_ptr", NULL::BLOB AS "reindexElement_data", NULL::BIGINT AS "reindexElement_file", NULL::VARCHAR AS "packedLightmap_ptr", NULL::BLOB AS "packedLightmap_data", NULL::BIGINT AS "packedLightmap_file", NULL::VARCHAR AS "iesLookupTexture_ptr", NULL::VARCHAR AS "decalVolumeMaterials_ptr", NULL::VARCHAR AS "decalVolumeMasks_ptr", NULL::VARCHAR AS "decalVolumeCollections_ptr", NULL::BLOB AS "decalVolumeCollections_data", NULL::BIGINT AS "decalVolumeCollections_file", NULL::VARCHAR AS "materialAndMaskIndirection_ptr", NULL::BLOB AS "materialAndMaskIndirection_data", NULL::BIGINT AS "materialAndMaskIndirection_file", NULL::VARCHAR AS "lightmapTransientIndex_ptr", NULL::BLOB AS "lightmapTransientIndex_data", NULL::BIGINT AS "lightmapTransientIndex_file", NULL::VARCHAR AS "volumetrics_ptr", NULL::VARCHAR AS "volumetricMaskAtlasImage_ptr", NULL::VARCHAR AS "compressedSunShadow_ptr", NULL::BLOB AS "compressedSunShadow_data", NULL::BIGINT AS "compressedSunShadow_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_frustum_lights" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "lightCount", NULL::BIGINT AS "totalIndices", NULL::BIGINT AS "totalVertices", NULL::VARCHAR AS "indicesOffsets_ptr", NULL::BLOB AS "indicesOffsets_data", NULL::BIGINT AS "indicesOffsets_file", NULL::VARCHAR AS "verticesOffsets_ptr", NULL::BLOB AS "verticesOffsets_data", NULL::BIGINT AS "verticesOffsets_file", NULL::VARCHAR AS "indicesCounts_ptr", NULL::BLOB AS "indicesCounts_data", NULL::BIGINT AS "indicesCounts_file", NULL::VARCHAR AS "verticesCounts_ptr", NULL::BLOB AS "verticesCounts_data", NULL::BIGINT AS "verticesCounts_file", NULL::VARCHAR AS "indices_ptr", NULL::BLOB AS "indices_data", NULL::BIGINT AS "indices_file", NULL::VARCHAR AS "vertices_ptr", NULL::BLOB AS "vertices_data", NULL::BIGINT AS "vertices_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_gfx_map" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "bspVersion", NULL::BIGINT AS "lastSunLight", NULL::BIGINT AS "primaryLightCount", NULL::BIGINT AS "lightRanges_0", NULL::BIGINT AS "lightRanges_1", NULL::BIGINT AS "lightRanges_2", NULL::BIGINT AS "lightRanges_3", NULL::BIGINT AS "lightRanges_4", NULL::BIGINT AS "lightRanges_5", NULL::BIGINT AS "lightRanges_6", NULL::BIGINT AS "lightRanges_7", NULL::BIGINT AS "sortKeys_0", NULL::BIGINT AS "sortKeys_1", NULL::BIGINT AS "sortKeys_2", NULL::BIGINT AS "sortKeys_3", NULL::BIGINT AS "sortKeys_4", NULL::BIGINT AS "sortKeys_5", NULL::BIGINT AS "sortKeys_6", NULL::BIGINT AS "sortKeys_7", NULL::BIGINT AS "sortKeys_8", NULL::BIGINT AS "sortKeys_9", NULL::BIGINT AS "sortKeys_10", NULL::BIGINT AS "sortKeys_11", NULL::BIGINT AS "sortKeys_12", NULL::BIGINT AS "sortKeys_13", NULL::BIGINT AS "sortKeys_14", NULL::DOUBLE AS "center_0", NULL::DOUBLE AS "center_1", NULL::DOUBLE AS "center_2", NULL::DOUBLE AS "halfSize_0", NULL::DOUBLE AS "halfSize_1", NULL::DOUBLE AS "halfSize_2", NULL::BIGINT AS "selfVisSize", NULL::BIGINT AS "voxelTreeCount", NULL::BIGINT AS "heightfieldCount", NULL::BIGINT AS "modelCount", NULL::BIGINT AS "lmapLookupCount", NULL::BIGINT AS "gfxMapEntLookupCount", NULL::BIGINT AS "checksum", NULL::BIGINT AS "sunFlareValid", NULL::BIGINT AS "motionDetectWords", NULL::BIGINT AS "entityMotionWords", NULL::BIGINT AS "entityShadowWords", NULL::BIGINT AS "dynModelMotionWords", NULL::BIGINT AS "dynBrushMotionWords", NULL::BIGINT AS "dynModelShadowWords", NULL::BIGINT AS "dynBrushShadowWords", NULL::BIGINT AS "numUmbraGates", NULL::BIGINT AS "umbraTomeSize", NULL::BIGINT AS "mdaoVolumeCount", NULL::VARCHAR AS "name_ptr", NULL::VARCHAR AS "name", NULL::VARCHAR AS "baseName_ptr", NULL::VARCHAR AS "baseName", NULL::VARCHAR AS "cellTransientInfos_ptr", NULL::VARCHAR AS "cells_ptr", NULL::VARCHAR AS "voxelTree_ptr", NULL::VARCHAR AS "selfVis_ptr", NULL::BLOB AS "selfVis_data", NULL::BIGINT AS "selfVis_file", NULL::VARCHAR AS "primaryLights_ptr", NULL::VARCHAR AS "lightViewFrustums_ptr", NULL::VARCHAR AS "heightfields_ptr", NULL::VARCHAR AS "models_ptr", NULL::VARCHAR AS "lmapLookup_ptr", NULL::BLOB AS "lmapLookup_data", NULL::BIGINT AS "lmapLookup_file", NULL::VARCHAR AS "gfxMapEntLookup_ptr", NULL::BLOB AS "gfxMapEntLookup_data", NULL::BIGINT AS "gfxMapEntLookup_file", NULL::VARCHAR AS "sunSprite_ptr", NULL::VARCHAR AS "sunFlare_ptr", NULL::VARCHAR AS "outdoorImage_ptr", NULL::VARCHAR AS "dustMaterial_ptr", NULL::VARCHAR AS "cellCasterBits_ptr", NULL::VARCHAR AS "cellHasSunLitSurfsBits_ptr", NULL::VARCHAR AS "sceneDynModel_ptr", NULL::VARCHAR AS "sceneDynBrush_ptr", NULL::VARCHAR AS "primaryLightMotionDetectBits_ptr", NULL::VARCHAR AS "entityMotionBits_ptr", NULL::VARCHAR AS "primaryLightEntityShadowVis_ptr", NULL::VARCHAR AS "dynModelMotionBits_ptr", NULL::VARCHAR AS "dynBrushMotionBits_ptr", NULL::VARCHAR AS "dynModelShadowVis_ptr", NULL::VARCHAR AS "dynBrushShadowVis_ptr", NULL::VARCHAR AS "shadowGeomOptimized_ptr", NULL::VARCHAR AS "umbraGates_ptr", NULL::BLOB AS "umbraGates_data", NULL::BIGINT AS "umbraGates_file", NULL::VARCHAR AS "umbraTomeData_ptr", NULL::BLOB AS "umbraTomeData_data", NULL::BIGINT AS "umbraTomeData_file", NULL::VARCHAR AS "mdaoVolumes_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_gfx_map_trzone" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "zoneIndex", NULL::BIGINT AS "posDataSize", NULL::BIGINT AS "auxDataSize", NULL::BIGINT AS "indexCount", NULL::BIGINT AS "cellCount", NULL::BIGINT AS "staticModelVolumeCount", NULL::BIGINT AS "collectionCount", NULL::VARCHAR AS "name_ptr", NULL::VARCHAR AS "name", NULL::VARCHAR AS "posData_ptr", NULL::BLOB AS "posData_data", NULL::BIGINT AS "posData_file", NULL::VARCHAR AS "auxData_ptr", NULL::BLOB AS "auxData_data", NULL::BIGINT AS "auxData_file", NULL::VARCHAR AS "indices_ptr", NULL::BLOB AS "indices_data", NULL::BIGINT AS "indices_file", NULL::VARCHAR AS "aabbTreeCounts_ptr", NULL::BLOB AS "aabbTreeCounts_data", NULL::BIGINT AS "aabbTreeCounts_file", NULL::VARCHAR AS "aabbTrees_ptr", NULL::VARCHAR AS "tempLightmapData_ptr", NULL::VARCHAR AS "gpuLightGrid_ptr", NULL::VARCHAR AS "staticModelVolumes_ptr", NULL::BLOB AS "staticModelVolumes_data", NULL::BIGINT AS "staticModelVolumes_file", NULL::VARCHAR AS "SMLGppZone_ptr", NULL::VARCHAR AS "tempLightGridVolumeData_ptr", NULL::VARCHAR AS "reflectionProbes_ptr", NULL::VARCHAR AS "collections_ptr", NULL::BLOB AS "collections_data", NULL::BIGINT AS "collections_file", NULL::VARCHAR AS "decalVolumes_ptr", NULL::VARCHAR AS "compressedSunShadow_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_glass_data" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "pieceCount", NULL::BIGINT AS "glassNameCount", NULL::VARCHAR AS "glassPieces_ptr", NULL::BLOB AS "glassPieces_data", NULL::BIGINT AS "glassPieces_file", NULL::VARCHAR AS "glassNames_ptr", NULL::VARCHAR AS "spatialTree_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_glass_map" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::VARCHAR AS "name_ptr", NULL::VARCHAR AS "name", NULL::VARCHAR AS "glassData_ptr" WHERE false
;

CREATE OR REPLACE VIEW "zone_glass_name" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "pieceCount", NULL::VARCHAR AS "nameStr_ptr", NULL::VARCHAR AS "nameStr", NULL::VARCHAR AS "pieceIndices_ptr", NULL::BLOB AS "pieceIndices_data", NULL::BIGINT AS "pieceIndices_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_grid_voxel_tree" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "topDownCount", NULL::BIGINT AS "internalCount", NULL::VARCHAR AS "treeHeader_ptr", NULL::BLOB AS "treeHeader_data", NULL::BIGINT AS "treeHeader_file", NULL::VARCHAR AS "topDownViewNodes_ptr", NULL::BLOB AS "topDownViewNodes_data", NULL::BIGINT AS "topDownViewNodes_file", NULL::VARCHAR AS "internalNodes_ptr", NULL::BLOB AS "internalNodes_data", NULL::BIGINT AS "internalNodes_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_heightfield" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::VARCHAR AS "image_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_image" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "flags", NULL::BIGINT AS "totalSize", NULL::BIGINT AS "atlasSize", NULL::VARCHAR AS "name_ptr", NULL::VARCHAR AS "name", NULL::VARCHAR AS "packedAtlasData_ptr", NULL::BLOB AS "packedAtlasData_data", NULL::BIGINT AS "packedAtlasData_file", NULL::VARCHAR AS "fallback_ptr", NULL::VARCHAR AS "pixels_ptr", NULL::BLOB AS "pixels_data", NULL::BIGINT AS "pixels_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_image_fallback" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "size", NULL::VARCHAR AS "pixels_ptr", NULL::BLOB AS "pixels_data", NULL::BIGINT AS "pixels_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_image_raw" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "totalSize", NULL::VARCHAR AS "pixels_ptr", NULL::BLOB AS "pixels_data", NULL::BIGINT AS "pixels_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_image_ref" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::VARCHAR AS "item_ptr" WHERE false
;

CREATE OR REPLACE VIEW "zone_key_value" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "keyHash", NULL::VARCHAR AS "value_ptr", NULL::VARCHAR AS "value", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_keyvaluepairs" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "count", NULL::VARCHAR AS "name_ptr", NULL::VARCHAR AS "name", NULL::VARCHAR AS "keyValuePairs_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_light_aabb" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "nodeCount", NULL::BIGINT AS "lightCount", NULL::VARCHAR AS "nodeArray_ptr", NULL::VARCHAR AS "lightArray_ptr", NULL::BLOB AS "lightArray_data", NULL::BIGINT AS "lightArray_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_light_aabb_node" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::DOUBLE AS "center_0", NULL::DOUBLE AS "center_1", NULL::DOUBLE AS "center_2", NULL::DOUBLE AS "halfSize_0", NULL::DOUBLE AS "halfSize_1", NULL::DOUBLE AS "halfSize_2", NULL::BIGINT AS "firstChild", NULL::BIGINT AS "childCount" WHERE false
;

CREATE OR REPLACE VIEW "zone_light_grid" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "probeCount", NULL::BIGINT AS "zoneCount", NULL::BIGINT AS "tetCount", NULL::BIGINT AS "tetVisibleCount", NULL::BIGINT AS "voxelStartCount", NULL::VARCHAR AS "probes_ptr", NULL::BLOB AS "probes_data", NULL::BIGINT AS "probes_file", NULL::VARCHAR AS "probePositions_ptr", NULL::BLOB AS "probePositions_data", NULL::BIGINT AS "probePositions_file", NULL::VARCHAR AS "zones_ptr", NULL::BLOB AS "zones_data", NULL::BIGINT AS "zones_file", NULL::VARCHAR AS "zoneVoxelTrees_ptr", NULL::VARCHAR AS "tetrahedrons_ptr", NULL::BLOB AS "tetrahedrons_data", NULL::BIGINT AS "tetrahedrons_file", NULL::VARCHAR AS "tetrahedronNeighbors_ptr", NULL::BLOB AS "tetrahedronNeighbors_data", NULL::BIGINT AS "tetrahedronNeighbors_file", NULL::VARCHAR AS "tetrahedronVisibility_ptr", NULL::BLOB AS "tetrahedronVisibility_data", NULL::BIGINT AS "tetrahedronVisibility_file", NULL::VARCHAR AS "voxelStartTetrahedron_ptr", NULL::BLOB AS "voxelStartTetrahedron_data", NULL::BIGINT AS "voxelStartTetrahedron_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_light_grid_zone" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "count", NULL::VARCHAR AS "lgvReferences_ptr", NULL::BLOB AS "lgvReferences_data", NULL::BIGINT AS "lgvReferences_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_lightmap_temp" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_lightset" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "numBasisFunctions", NULL::BIGINT AS "numBasisLights", NULL::BIGINT AS "numPortalGI", NULL::BIGINT AS "numProductGI", NULL::VARCHAR AS "basisFunctions_ptr", NULL::BLOB AS "basisFunctions_data", NULL::BIGINT AS "basisFunctions_file", NULL::VARCHAR AS "basisFunctionLights_ptr", NULL::BLOB AS "basisFunctionLights_data", NULL::BIGINT AS "basisFunctionLights_file", NULL::VARCHAR AS "portalGIData_ptr", NULL::BLOB AS "portalGIData_data", NULL::BIGINT AS "portalGIData_file", NULL::VARCHAR AS "productGIData_ptr", NULL::BLOB AS "productGIData_data", NULL::BIGINT AS "productGIData_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_list" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "scriptStringCount", NULL::BIGINT AS "assetCount", NULL::VARCHAR AS "scriptStrings_ptr", NULL::VARCHAR AS "assets_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_localize" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::VARCHAR AS "name_ptr", NULL::VARCHAR AS "name", NULL::VARCHAR AS "value_ptr", NULL::VARCHAR AS "value" WHERE false
;

CREATE OR REPLACE VIEW "zone_ls_lightmap" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "numGChunkLM", NULL::BIGINT AS "numGChunkLMBF", NULL::BIGINT AS "numLMHave", NULL::BIGINT AS "numOrigTexels", NULL::BIGINT AS "numBFLMTexels", NULL::BIGINT AS "numSkipRecords", NULL::VARCHAR AS "chunkGLM_ptr", NULL::BLOB AS "chunkGLM_data", NULL::BIGINT AS "chunkGLM_file", NULL::VARCHAR AS "chunkGLMBF_ptr", NULL::BLOB AS "chunkGLMBF_data", NULL::BIGINT AS "chunkGLMBF_file", NULL::VARCHAR AS "chunkWhichLM_ptr", NULL::BLOB AS "chunkWhichLM_data", NULL::BIGINT AS "chunkWhichLM_file", NULL::VARCHAR AS "chunkLMStart_ptr", NULL::BLOB AS "chunkLMStart_data", NULL::BIGINT AS "chunkLMStart_file", NULL::VARCHAR AS "origTexels_ptr", NULL::BLOB AS "origTexels_data", NULL::BIGINT AS "origTexels_file", NULL::VARCHAR AS "origRecords_ptr", NULL::BLOB AS "origRecords_data", NULL::BIGINT AS "origRecords_file", NULL::VARCHAR AS "bfTexels_ptr", NULL::BLOB AS "bfTexels_data", NULL::BIGINT AS "bfTexels_file", NULL::VARCHAR AS "skipRecords_ptr", NULL::BLOB AS "skipRecords_data", NULL::BIGINT AS "skipRecords_file", NULL::VARCHAR AS "palletteRecords_ptr", NULL::BLOB AS "palletteRecords_data", NULL::BIGINT AS "palletteRecords_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_ls_probe" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "numGChunk", NULL::BIGINT AS "numGChunkBF", NULL::BIGINT AS "numOrigProbes", NULL::BIGINT AS "numBFProbes", NULL::BIGINT AS "numSkipRecords", NULL::VARCHAR AS "chunkG_ptr", NULL::BLOB AS "chunkG_data", NULL::BIGINT AS "chunkG_file", NULL::VARCHAR AS "chunkGBF_ptr", NULL::BLOB AS "chunkGBF_data", NULL::BIGINT AS "chunkGBF_file", NULL::VARCHAR AS "origProbes_ptr", NULL::BLOB AS "origProbes_data", NULL::BIGINT AS "origProbes_file", NULL::VARCHAR AS "bfProbes_ptr", NULL::BLOB AS "bfProbes_data", NULL::BIGINT AS "bfProbes_file", NULL::VARCHAR AS "skipRecords_ptr", NULL::BLOB AS "skipRecords_data", NULL::BIGINT AS "skipRecords_file", NULL::VARCHAR AS "palletteRecords_ptr", NULL::BLOB AS "palletteRecords_data", NULL::BIGINT AS "palletteRecords_file", NULL::VARCHAR AS "tempRemap_ptr", NULL::BLOB AS "tempRemap_data", NULL::BIGINT AS "tempRemap_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_luafile" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "len", NULL::BIGINT AS "strippingKind", NULL::VARCHAR AS "name_ptr", NULL::VARCHAR AS "name", NULL::VARCHAR AS "buffer_ptr", NULL::BLOB AS "buffer_data", NULL::BIGINT AS "buffer_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_mask_ref" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::VARCHAR AS "item_ptr" WHERE false
;

CREATE OR REPLACE VIEW "zone_material" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "textureCount", NULL::BIGINT AS "constantCount", NULL::BIGINT AS "constantBufferCount", NULL::BIGINT AS "layerCount", NULL::BIGINT AS "packedAtlasDataSize", NULL::VARCHAR AS "name_ptr", NULL::VARCHAR AS "name", NULL::VARCHAR AS "packedAtlasData_ptr", NULL::BLOB AS "packedAtlasData_data", NULL::BIGINT AS "packedAtlasData_file", NULL::VARCHAR AS "techniqueSet_ptr", NULL::VARCHAR AS "textureTable_ptr", NULL::VARCHAR AS "constantTable_ptr", NULL::BLOB AS "constantTable_data", NULL::BIGINT AS "constantTable_file", NULL::VARCHAR AS "decalVolumeMaterial_ptr", NULL::VARCHAR AS "constantBufferIndex_ptr", NULL::BLOB AS "constantBufferIndex_data", NULL::BIGINT AS "constantBufferIndex_file", NULL::VARCHAR AS "constantBufferTable_ptr", NULL::VARCHAR AS "subMaterials_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_material_ref" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::VARCHAR AS "item_ptr" WHERE false
;

CREATE OR REPLACE VIEW "zone_mdao" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::VARCHAR AS "volumeData_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_mtl_group" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "mtlInfoCount", NULL::BIGINT AS "imgInfoCount", NULL::VARCHAR AS "volumesKey_ptr", NULL::VARCHAR AS "infos_ptr", NULL::BLOB AS "infos_data", NULL::BIGINT AS "infos_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_netconststrings" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "stringKind", NULL::BIGINT AS "sourceKind", NULL::BIGINT AS "flags", NULL::BIGINT AS "entryCount", NULL::VARCHAR AS "name_ptr", NULL::VARCHAR AS "name", NULL::VARCHAR AS "stringList_ptr" WHERE false
;

CREATE OR REPLACE VIEW "zone_plane" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::DOUBLE AS "normal_0", NULL::DOUBLE AS "normal_1", NULL::DOUBLE AS "normal_2", NULL::DOUBLE AS "distance", NULL::BIGINT AS "planeType", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_planes" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "cellCount", NULL::BIGINT AS "planeCount", NULL::BIGINT AS "nodeCount", NULL::VARCHAR AS "planes_ptr", NULL::VARCHAR AS "nodes_ptr", NULL::BLOB AS "nodes_data", NULL::BIGINT AS "nodes_file", NULL::VARCHAR AS "sceneEntCellBits_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_portal" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::DOUBLE AS "plane_0", NULL::DOUBLE AS "plane_1", NULL::DOUBLE AS "plane_2", NULL::DOUBLE AS "plane_3", NULL::BIGINT AS "cell", NULL::BIGINT AS "closeDistance", NULL::BIGINT AS "vertexCount", NULL::DOUBLE AS "axes_0", NULL::DOUBLE AS "axes_1", NULL::DOUBLE AS "axes_2", NULL::DOUBLE AS "axes_3", NULL::DOUBLE AS "axes_4", NULL::DOUBLE AS "axes_5", NULL::VARCHAR AS "vertices_ptr", NULL::BLOB AS "vertices_data", NULL::BIGINT AS "vertices_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_probe" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "probeInstanceCount", NULL::VARCHAR AS "livePath_ptr", NULL::VARCHAR AS "livePath", NULL::VARCHAR AS "probeInstances_ptr", NULL::BLOB AS "probeInstances_data", NULL::BIGINT AS "probeInstances_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_probe_bucket" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "totalSize", NULL::VARCHAR AS "pixels_ptr", NULL::BLOB AS "pixels_data", NULL::BIGINT AS "pixels_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_probe_instance" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::VARCHAR AS "livePath_ptr", NULL::VARCHAR AS "livePath", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_probes" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "reflectionProbeCount", NULL::BIGINT AS "sharedReflectionProbeCount", NULL::BIGINT AS "probeRelightingCount", NULL::BIGINT AS "gBufferImageCount", NULL::BIGINT AS "instanceCount", NULL::VARCHAR AS "reflectionProbeImages_ptr", NULL::VARCHAR AS "reflectionProbeImages_octahedron_ptr", NULL::VARCHAR AS "reflectionProbes_ptr", NULL::VARCHAR AS "arrayImage_ptr", NULL::VARCHAR AS "arrayImageOct_ptr", NULL::VARCHAR AS "probeRelightingData_ptr", NULL::VARCHAR AS "reflectionProbeGBufferImages_ptr", NULL::VARCHAR AS "reflectionProbeGBufferImages_octahedron_ptr", NULL::VARCHAR AS "reflectionProbeInstances_ptr", NULL::VARCHAR AS "reflectionProbeSH_ptr", NULL::BLOB AS "reflectionProbeSH_data", NULL::BIGINT AS "reflectionProbeSH_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_rawfile" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "compressedLen", NULL::BIGINT AS "len", NULL::VARCHAR AS "name_ptr", NULL::VARCHAR AS "name", NULL::VARCHAR AS "buffer_ptr", NULL::BLOB AS "buffer_data", NULL::BIGINT AS "buffer_file" WHERE false
;

CREATE OR REPLACE VIEW "zone_relight" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "zoneCount", NULL::VARCHAR AS "zones_ptr", NULL::BLOB AS "zones_data", NULL::BIGINT AS "zones_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_scriptfile" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "compressedLen", NULL::BIGINT AS "len", NULL::BIGINT AS "bytecodeLen", NULL::VARCHAR AS "name_ptr", NULL::VARCHAR AS "name", NULL::VARCHAR AS "buffer_ptr", NULL::BLOB AS "buffer_data", NULL::BIGINT AS "buffer_file", NULL::VARCHAR AS "bytecode_ptr", NULL::BLOB AS "bytecode_data", NULL::BIGINT AS "bytecode_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_shadow_geom" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "surfaceCount", NULL::BIGINT AS "smodelCount", NULL::VARCHAR AS "sortedSurfIndex_ptr", NULL::BLOB AS "sortedSurfIndex_data", NULL::BIGINT AS "sortedSurfIndex_file", NULL::VARCHAR AS "smodelIndex_ptr", NULL::BLOB AS "smodelIndex_data", NULL::BIGINT AS "smodelIndex_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_soundbanklist" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "count", NULL::VARCHAR AS "name_ptr", NULL::VARCHAR AS "name", NULL::VARCHAR AS "soundBankNames_ptr", NULL::BLOB AS "soundBankNames_data", NULL::BIGINT AS "soundBankNames_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_spatial_tree" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "treeSize", NULL::BIGINT AS "alwaysListLength", NULL::VARCHAR AS "tree_ptr", NULL::BLOB AS "tree_data", NULL::BIGINT AS "tree_file", NULL::VARCHAR AS "alwaysList_ptr", NULL::BLOB AS "alwaysList_data", NULL::BIGINT AS "alwaysList_file" WHERE false
;

CREATE OR REPLACE VIEW "zone_static_model" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::VARCHAR AS "model_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_static_models" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "surfaceCount", NULL::BIGINT AS "modelCount", NULL::BIGINT AS "collectionCount", NULL::BIGINT AS "clutterCollectionCount", NULL::BIGINT AS "instanceCount", NULL::BIGINT AS "clutterTintCount", NULL::BIGINT AS "lmapTransformsCount", NULL::BIGINT AS "materialCount", NULL::BIGINT AS "collectionVisDataCount", NULL::BIGINT AS "splinedModelInstanceCount", NULL::BIGINT AS "splineSegmentCount", NULL::BIGINT AS "prevFrameVisWords", NULL::VARCHAR AS "surfaces_ptr", NULL::BLOB AS "surfaces_data", NULL::BIGINT AS "surfaces_file", NULL::VARCHAR AS "models_ptr", NULL::VARCHAR AS "clutterCollections_ptr", NULL::BLOB AS "clutterCollections_data", NULL::BIGINT AS "clutterCollections_file", NULL::VARCHAR AS "collections_ptr", NULL::BLOB AS "collections_data", NULL::BIGINT AS "collections_file", NULL::VARCHAR AS "instances_ptr", NULL::BLOB AS "instances_data", NULL::BIGINT AS "instances_file", NULL::VARCHAR AS "instanceFlags_ptr", NULL::BLOB AS "instanceFlags_data", NULL::BIGINT AS "instanceFlags_file", NULL::VARCHAR AS "collectionBounds_ptr", NULL::BLOB AS "collectionBounds_data", NULL::BIGINT AS "collectionBounds_file", NULL::VARCHAR AS "materials_ptr", NULL::VARCHAR AS "modelStaticIndirection_ptr", NULL::BLOB AS "modelStaticIndirection_data", NULL::BIGINT AS "modelStaticIndirection_file", NULL::VARCHAR AS "lmapTransforms_ptr", NULL::BLOB AS "lmapTransforms_data", NULL::BIGINT AS "lmapTransforms_file", NULL::VARCHAR AS "smodelSurfData_ptr", NULL::BLOB AS "smodelSurfData_data", NULL::BIGINT AS "smodelSurfData_file", NULL::VARCHAR AS "smodelInstanceData_ptr", NULL::BLOB AS "smodelInstanceData_data", NULL::BIGINT AS "smodelInstanceData_file", NULL::VARCHAR AS "clutterTintData_ptr", NULL::BLOB AS "clutterTintData_data", NULL::BIGINT AS "clutterTintData_file", NULL::VARCHAR AS "clutterCollectionGPUData_ptr", NULL::BLOB AS "clutterCollectionGPUData_data", NULL::BIGINT AS "clutterCollectionGPUData_file", NULL::VARCHAR AS "smodelExpansionData_ptr", NULL::BLOB AS "smodelExpansionData_data", NULL::BIGINT AS "smodelExpansionData_file", NULL::VARCHAR AS "smodelSurfMatIndirection_ptr", NULL::BLOB AS "smodelSurfMatIndirection_data", NULL::BIGINT AS "smodelSurfMatIndirection_file", NULL::VARCHAR AS "smodelSurfUGBIndirection_ptr", NULL::BLOB AS "smodelSurfUGBIndirection_data", NULL::BIGINT AS "smodelSurfUGBIndirection_file", NULL::VARCHAR AS "splinedModelInstanceBounds_ptr", NULL::BLOB AS "splinedModelInstanceBounds_data", NULL::BIGINT AS "splinedModelInstanceBounds_file", NULL::VARCHAR AS "splinedModelInstanceData_ptr", NULL::BLOB AS "splinedModelInstanceData_data", NULL::BIGINT AS "splinedModelInstanceData_file", NULL::VARCHAR AS "splineSegmentData_ptr", NULL::BLOB AS "splineSegmentData_data", NULL::BIGINT AS "splineSegmentData_file", NULL::VARCHAR AS "prevFrameVis_ptr", NULL::BLOB AS "prevFrameVis_data", NULL::BIGINT AS "prevFrameVis_file", NULL::VARCHAR AS "collectionVisData_ptr", NULL::BLOB AS "collectionVisData_data", NULL::BIGINT AS "collectionVisData_file", NULL::VARCHAR AS "collectionVisRefCount_ptr", NULL::BLOB AS "collectionVisRefCount_data", NULL::BIGINT AS "collectionVisRefCount_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_stream_grid" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "rowCount", NULL::BIGINT AS "columnCount", NULL::BIGINT AS "materialCount", NULL::BIGINT AS "imageCount", NULL::BIGINT AS "xmodelCount", NULL::BIGINT AS "indexCount", NULL::VARCHAR AS "cellKeys_ptr", NULL::VARCHAR AS "materials_ptr", NULL::VARCHAR AS "images_ptr", NULL::VARCHAR AS "xmodels_ptr", NULL::VARCHAR AS "smodelCollectionIndices_ptr", NULL::BLOB AS "smodelCollectionIndices_data", NULL::BIGINT AS "smodelCollectionIndices_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_stream_tree" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "nodeCount", NULL::BIGINT AS "materialCount", NULL::BIGINT AS "imageCount", NULL::VARCHAR AS "nodes_ptr", NULL::VARCHAR AS "materials_ptr", NULL::VARCHAR AS "images_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_streamkey_ref" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::VARCHAR AS "item_ptr" WHERE false
;

CREATE OR REPLACE VIEW "zone_string_ref" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::VARCHAR AS "item_ptr", NULL::VARCHAR AS "item" WHERE false
;

CREATE OR REPLACE VIEW "zone_stringtable" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "columnCount", NULL::BIGINT AS "rowCount", NULL::BIGINT AS "uniqueCellCount", NULL::VARCHAR AS "name_ptr", NULL::VARCHAR AS "name", NULL::VARCHAR AS "cellIndices_ptr", NULL::BLOB AS "cellIndices_data", NULL::BIGINT AS "cellIndices_file", NULL::VARCHAR AS "hashes_ptr", NULL::BLOB AS "hashes_data", NULL::BIGINT AS "hashes_file", NULL::VARCHAR AS "strings_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_stub" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::VARCHAR AS "name_ptr", NULL::VARCHAR AS "name" WHERE false
;

CREATE OR REPLACE VIEW "zone_surface" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "positionOffset", NULL::BIGINT AS "q_word", NULL::BIGINT AS "vertexCount", NULL::BIGINT AS "triangleCount", NULL::BIGINT AS "firstIndex", NULL::BIGINT AS "dataIndex", NULL::BIGINT AS "zone", NULL::BIGINT AS "lightmap", NULL::BIGINT AS "flags", NULL::VARCHAR AS "material_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_surface_bounds" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::DOUBLE AS "center_0", NULL::DOUBLE AS "center_1", NULL::DOUBLE AS "center_2", NULL::DOUBLE AS "halfSize_0", NULL::DOUBLE AS "halfSize_1", NULL::DOUBLE AS "halfSize_2", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_surface_data" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "zone", NULL::BIGINT AS "layerCount", NULL::BIGINT AS "offsets_0", NULL::BIGINT AS "offsets_1", NULL::BIGINT AS "offsets_2", NULL::BIGINT AS "offsets_3", NULL::BIGINT AS "offsets_4", NULL::BIGINT AS "offsets_5", NULL::BIGINT AS "offsets_6", NULL::BIGINT AS "offsets_7", NULL::BIGINT AS "offsets_8", NULL::BIGINT AS "offsets_9", NULL::BIGINT AS "offsets_10", NULL::BIGINT AS "offsets_11", NULL::BIGINT AS "offsets_12", NULL::BIGINT AS "offsets_13", NULL::BIGINT AS "offsets_14", NULL::BIGINT AS "offsets_15", NULL::BIGINT AS "offsets_16", NULL::BIGINT AS "offsets_17", NULL::BIGINT AS "offsets_18", NULL::BIGINT AS "offsets_19" WHERE false
;

CREATE OR REPLACE VIEW "zone_surfaces" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "count", NULL::BIGINT AS "surfDataCount", NULL::BIGINT AS "ranges_0", NULL::BIGINT AS "ranges_1", NULL::BIGINT AS "ranges_2", NULL::BIGINT AS "ranges_3", NULL::BIGINT AS "ranges_4", NULL::BIGINT AS "ranges_5", NULL::BIGINT AS "ranges_6", NULL::BIGINT AS "ranges_7", NULL::VARCHAR AS "surfaces_ptr", NULL::VARCHAR AS "surfaceBounds_ptr", NULL::VARCHAR AS "surfaceMaterials_ptr", NULL::BLOB AS "surfaceMaterials_data", NULL::BIGINT AS "surfaceMaterials_file", NULL::VARCHAR AS "surfData_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_tex_def" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::VARCHAR AS "image_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_tree_node" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "mtlInfoCount", NULL::BIGINT AS "imgInfoCount", NULL::VARCHAR AS "volumesKey_ptr", NULL::VARCHAR AS "infos_ptr", NULL::BLOB AS "infos_data", NULL::BIGINT AS "infos_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_ttf" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "fileLen", NULL::VARCHAR AS "name_ptr", NULL::VARCHAR AS "name", NULL::VARCHAR AS "file_ptr", NULL::BLOB AS "file_data", NULL::BIGINT AS "file_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_view_frustum" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "planeCount", NULL::BIGINT AS "indexCount", NULL::BIGINT AS "vertexCount", NULL::VARCHAR AS "planes_ptr", NULL::BLOB AS "planes_data", NULL::BIGINT AS "planes_file", NULL::VARCHAR AS "indices_ptr", NULL::BLOB AS "indices_data", NULL::BIGINT AS "indices_file", NULL::VARCHAR AS "vertices_ptr", NULL::BLOB AS "vertices_data", NULL::BIGINT AS "vertices_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_volume_atlas_temp" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "numVolumes", NULL::VARCHAR AS "m_packingParams_ptr", NULL::BLOB AS "m_packingParams_data", NULL::BIGINT AS "m_packingParams_file", NULL::VARCHAR AS "m_transformParams_ptr", NULL::BLOB AS "m_transformParams_data", NULL::BIGINT AS "m_transformParams_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_volumetric" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::VARCHAR AS "livePath_ptr", NULL::VARCHAR AS "livePath", NULL::VARCHAR AS "masks_0_image_ptr", NULL::VARCHAR AS "masks_1_image_ptr", NULL::VARCHAR AS "masks_2_image_ptr", NULL::VARCHAR AS "masks_3_image_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_voxel_tree" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::DOUBLE AS "center_0", NULL::DOUBLE AS "center_1", NULL::DOUBLE AS "center_2", NULL::DOUBLE AS "halfSize_0", NULL::DOUBLE AS "halfSize_1", NULL::DOUBLE AS "halfSize_2", NULL::BIGINT AS "topDownCount", NULL::BIGINT AS "internalCount", NULL::BIGINT AS "leafCount", NULL::BIGINT AS "lightListSize", NULL::VARCHAR AS "voxelTreeHeader_ptr", NULL::BLOB AS "voxelTreeHeader_data", NULL::BIGINT AS "voxelTreeHeader_file", NULL::VARCHAR AS "voxelTopDownViewNodeArray_ptr", NULL::BLOB AS "voxelTopDownViewNodeArray_data", NULL::BIGINT AS "voxelTopDownViewNodeArray_file", NULL::VARCHAR AS "voxelInternalNodeArray_ptr", NULL::BLOB AS "voxelInternalNodeArray_data", NULL::BIGINT AS "voxelInternalNodeArray_file", NULL::VARCHAR AS "voxelLeafNodeArray_ptr", NULL::BLOB AS "voxelLeafNodeArray_data", NULL::BIGINT AS "voxelLeafNodeArray_file", NULL::VARCHAR AS "lightListArray_ptr", NULL::BLOB AS "lightListArray_data", NULL::BIGINT AS "lightListArray_file", NULL::VARCHAR AS "dynamicLightList_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_xmodel_ref" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::VARCHAR AS "item_ptr" WHERE false
;

CREATE OR REPLACE VIEW "zone_zone_decals" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "decalVolumeCount", NULL::BIGINT AS "collectionCount", NULL::VARCHAR AS "decalVolumes_ptr", NULL::BLOB AS "decalVolumes_data", NULL::BIGINT AS "decalVolumes_file", NULL::VARCHAR AS "collectionBounds_ptr", NULL::BLOB AS "collectionBounds_data", NULL::BIGINT AS "collectionBounds_file", NULL::VARCHAR AS "decalVolumeUids_ptr", NULL::BLOB AS "decalVolumeUids_data", NULL::BIGINT AS "decalVolumeUids_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_zone_probes" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "instanceCount", NULL::BIGINT AS "bucketCount", NULL::VARCHAR AS "reflectionProbeInstances_ptr", NULL::BLOB AS "reflectionProbeInstances_data", NULL::BIGINT AS "reflectionProbeInstances_file", NULL::VARCHAR AS "exclusiveProbeBuckets_ptr", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "zone_zone_ref" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::VARCHAR AS "item_ptr" WHERE false
;

CREATE OR REPLACE VIEW "zone_zone_sun_shadow" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::VARCHAR AS "path", NULL::BIGINT AS "element", NULL::BIGINT AS "tilesCount", NULL::BIGINT AS "tilesDataSize", NULL::VARCHAR AS "tilesIndices_ptr", NULL::BLOB AS "tilesIndices_data", NULL::BIGINT AS "tilesIndices_file", NULL::VARCHAR AS "tilesOffsets_ptr", NULL::BLOB AS "tilesOffsets_data", NULL::BIGINT AS "tilesOffsets_file", NULL::VARCHAR AS "tilesData_ptr", NULL::BLOB AS "tilesData_data", NULL::BIGINT AS "tilesData_file", NULL::BLOB AS "rest" WHERE false
;

CREATE OR REPLACE VIEW "emes_header" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row" WHERE false
;

CREATE OR REPLACE VIEW "emes_message" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "header", NULL::BIGINT AS "speaker", NULL::VARCHAR AS "text", NULL::BIGINT AS "found_at", NULL::BIGINT AS "id" WHERE false
;

CREATE OR REPLACE VIEW "emes__gaps" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "found_at", NULL::BIGINT AS "size" WHERE false
;

CREATE OR REPLACE VIEW "maplist_header" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row", NULL::BIGINT AS "maps_found_at" WHERE false
;

CREATE OR REPLACE VIEW "maplist_map" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "header", NULL::BIGINT AS "number", NULL::BLOB AS "unknown_02", NULL::BIGINT AS "text_1_found_at", NULL::VARCHAR AS "text_1", NULL::BIGINT AS "text_2_found_at", NULL::VARCHAR AS "text_2" WHERE false
;

CREATE OR REPLACE VIEW "maplist__gaps" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "found_at", NULL::BIGINT AS "size" WHERE false
;

CREATE OR REPLACE VIEW "grid_header" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row", NULL::BIGINT AS "h", NULL::BIGINT AS "flags", NULL::VARCHAR AS "text" WHERE false
UNION ALL BY NAME
SELECT names.file, names.entry,
  r."row" AS "row",
  r."h" AS "h",
  r."flags" AS "flags",
  CASE WHEN (r."text" ->> '$.file') IS NULL THEN coalesce('hex:' || (r."text" ->> '$.hex'), r."text" ->> '$')
    ELSE error(names.entry || ': the views find no ' || (r."text" ->> '$.file')) END AS "text"
FROM (SELECT file_index, json_transform_strict(CASE WHEN len(json_keys(json)) < 4 AND list_has_all(['row', 'h', 'flags', 'text'], json_keys(json))
    THEN json_merge_patch('{"row":null}', json_merge_patch('{}', json)) ELSE json END, '{"row":"BIGINT","h":"BIGINT","flags":"BIGINT","text":"JSON"}') AS r
  FROM read_json_objects([
    './a.grid/header.json'
  ], format = 'unstructured', hive_partitioning = false, maximum_object_size = 16777216)) AS cells
JOIN (VALUES
    (0, 'a.grid', 'a.grid', encode('a.grid/'))
  ) AS names(file_index, file, entry, folder) USING (file_index)
;

CREATE OR REPLACE VIEW "grid_height" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "header", NULL::BIGINT AS "height" WHERE false
UNION ALL BY NAME
SELECT names.file, names.entry,
  r."header" AS "header",
  r."height" AS "height"
FROM (SELECT file_index, json_transform_strict(CASE WHEN len(json_keys(json)) < 2 AND list_has_all(['header', 'height'], json_keys(json))
    THEN json_merge_patch('{"header":null}', json_merge_patch('{}', json)) ELSE json END, '{"header":"BIGINT","height":"BIGINT"}') AS r
  FROM read_json_objects([
    './a.grid/height.jsonl'
  ], format = 'newline_delimited', hive_partitioning = false, maximum_object_size = 16777216)) AS cells
JOIN (VALUES
    (0, 'a.grid', 'a.grid', encode('a.grid/'))
  ) AS names(file_index, file, entry, folder) USING (file_index)
;

CREATE OR REPLACE VIEW "grid_cell" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "row", NULL::BIGINT AS "header" WHERE false
UNION ALL BY NAME
SELECT names.file, names.entry,
  r."row" AS "row",
  r."header" AS "header"
FROM (SELECT file_index, json_transform_strict(CASE WHEN len(json_keys(json)) < 2 AND list_has_all(['row', 'header'], json_keys(json))
    THEN json_merge_patch('{"row":null,"header":null}', json_merge_patch('{}', json)) ELSE json END, '{"row":"BIGINT","header":"BIGINT"}') AS r
  FROM read_json_objects([
    './a.grid/cell.jsonl'
  ], format = 'newline_delimited', hive_partitioning = false, maximum_object_size = 16777216)) AS cells
JOIN (VALUES
    (0, 'a.grid', 'a.grid', encode('a.grid/'))
  ) AS names(file_index, file, entry, folder) USING (file_index)
;

CREATE OR REPLACE VIEW "grid_size" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "cell", NULL::BIGINT AS "size" WHERE false
UNION ALL BY NAME
SELECT names.file, names.entry,
  r."cell" AS "cell",
  r."size" AS "size"
FROM (SELECT file_index, json_transform_strict(CASE WHEN len(json_keys(json)) < 2 AND list_has_all(['cell', 'size'], json_keys(json))
    THEN json_merge_patch('{"cell":null}', json_merge_patch('{}', json)) ELSE json END, '{"cell":"BIGINT","size":"BIGINT"}') AS r
  FROM read_json_objects([
    './a.grid/size.jsonl'
  ], format = 'newline_delimited', hive_partitioning = false, maximum_object_size = 16777216)) AS cells
JOIN (VALUES
    (0, 'a.grid', 'a.grid', encode('a.grid/'))
  ) AS names(file_index, file, entry, folder) USING (file_index)
;

CREATE OR REPLACE VIEW "grid_weight" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "header", NULL::BIGINT AS "weight" WHERE false
UNION ALL BY NAME
SELECT names.file, names.entry,
  r."header" AS "header",
  r."weight" AS "weight"
FROM (SELECT file_index, json_transform_strict(CASE WHEN len(json_keys(json)) < 2 AND list_has_all(['header', 'weight'], json_keys(json))
    THEN json_merge_patch('{"header":null}', json_merge_patch('{}', json)) ELSE json END, '{"header":"BIGINT","weight":"BIGINT"}') AS r
  FROM read_json_objects([
    './a.grid/weight.jsonl'
  ], format = 'newline_delimited', hive_partitioning = false, maximum_object_size = 16777216)) AS cells
JOIN (VALUES
    (0, 'a.grid', 'a.grid', encode('a.grid/'))
  ) AS names(file_index, file, entry, folder) USING (file_index)
;

CREATE OR REPLACE VIEW "grid_column" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "header", NULL::BIGINT AS "colour" WHERE false
UNION ALL BY NAME
SELECT names.file, names.entry,
  r."header" AS "header",
  r."colour" AS "colour"
FROM (SELECT file_index, json_transform_strict(CASE WHEN len(json_keys(json)) < 2 AND list_has_all(['header', 'colour'], json_keys(json))
    THEN json_merge_patch('{"header":null}', json_merge_patch('{}', json)) ELSE json END, '{"header":"BIGINT","colour":"BIGINT"}') AS r
  FROM read_json_objects([
    './a.grid/column.jsonl'
  ], format = 'newline_delimited', hive_partitioning = false, maximum_object_size = 16777216)) AS cells
JOIN (VALUES
    (0, 'a.grid', 'a.grid', encode('a.grid/'))
  ) AS names(file_index, file, entry, folder) USING (file_index)
;

CREATE OR REPLACE VIEW "grid_twice" AS
SELECT NULL::VARCHAR AS file, NULL::VARCHAR AS entry, NULL::BIGINT AS "header" WHERE false
UNION ALL BY NAME
SELECT names.file, names.entry,
  r."header" AS "header"
FROM (SELECT file_index, json_transform_strict(CASE WHEN len(json_keys(json)) < 1 AND list_has_all(['header'], json_keys(json))
    THEN json_merge_patch('{"header":null}', json_merge_patch('{}', json)) ELSE json END, '{"header":"BIGINT"}') AS r
  FROM read_json_objects([
    './a.grid/twice.jsonl'
  ], format = 'newline_delimited', hive_partitioning = false, maximum_object_size = 16777216)) AS cells
JOIN (VALUES
    (0, 'a.grid', 'a.grid', encode('a.grid/'))
  ) AS names(file_index, file, entry, folder) USING (file_index)
;
-- sha256 of the above: 7b8e0bd04176a9c2710ea96a6976e979dab24087a2536b1e9fac57c44cd20852
