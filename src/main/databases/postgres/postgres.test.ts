import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import {
  CHANGE,
  CHANGED,
  SEED,
  SEEDED,
  serverProject,
  testServerBehaviour,
  type Dialect,
} from '../testing/server-behaviour.ts'
import { startPostgres, type TestServer } from '../testing/servers.ts'
import { toolShims } from '../testing/tool-shims.ts'

let server: TestServer
beforeAll(async () => void (server = await startPostgres()))
afterAll(() => server.stop())

const postgres: Dialect = {
  server: () => server,
  listTables: `SELECT tablename FROM pg_tables
    WHERE schemaname NOT IN ('pg_catalog', 'information_schema') ORDER BY 1`,
  lockItems: 'BEGIN; LOCK items',
  countWaiting: 'SELECT count(*) FROM pg_locks WHERE NOT granted',
  setPassword: (user, password) => `ALTER USER ${user} PASSWORD '${password}'`,
  socketUrl: (user, name) =>
    `postgresql://${user}@/${name}?host=${server.socket}&port=${server.port}`,
}

testServerBehaviour(postgres)

const EVERY_KIND = `${SEED}
  CREATE EXTENSION citext;
  CREATE TYPE mood AS ENUM ('calm');
  CREATE TYPE span AS RANGE (subtype = float8);
  CREATE TYPE pair AS (a int, b int);
  CREATE DOMAIN positive AS int CHECK (VALUE > 0);
  CREATE TABLE files (id serial, item int REFERENCES items, body bytea, note citext, mood mood);
  INSERT INTO files (item, body, note) VALUES (1, '\\x00ff0a5c', E'日本語\\nCOMMIT;');
  CREATE TABLE parts (n int GENERATED ALWAYS AS IDENTITY) PARTITION BY RANGE (n);
  CREATE TABLE parts_rest PARTITION OF parts DEFAULT;
  CREATE STATISTICS stats ON id, item FROM files;
  CREATE VIEW names AS SELECT name FROM items;
  CREATE MATERIALIZED VIEW totals AS SELECT count(*) FROM items;
  CREATE FUNCTION shout() RETURNS trigger LANGUAGE plpgsql
    AS $$ BEGIN NEW.note = upper(NEW.note); RETURN NEW; END $$;
  CREATE TRIGGER shout BEFORE INSERT ON files FOR EACH ROW EXECUTE FUNCTION shout();
  CREATE SCHEMA ledger; CREATE TABLE ledger.migrations AS SELECT 'first' AS name;
  CREATE PUBLICATION feed FOR TABLE items;
  COMMENT ON TABLE items IS '${'A long dump is hashed in pieces. '.repeat(1000)}';
  SELECT lo_from_bytea(4242, 'large');`

const CHANGE_EVERY_KIND = `${CHANGE}
  CREATE EXTENSION pgcrypto; CREATE SCHEMA extra; CREATE TABLE extra.more (a int);
  INSERT INTO ledger.migrations VALUES ('second'); INSERT INTO files (item) VALUES (1);
  ALTER TYPE mood ADD VALUE 'wild'; DROP VIEW names; DROP FUNCTION shout CASCADE;
  SELECT lo_put(4242, 0, 'LARGE'), lo_create(4343);`

test.each([
  ["the database's owner", ''],
  ['a superuser', 'ALTER USER $user SUPERUSER'],
  ["a user beside an administrator's extension", 'CREATE EXTENSION pg_buffercache'],
  [
    'a user who does not own the public schema',
    'ALTER SCHEMA public OWNER TO postgres; GRANT ALL ON SCHEMA public TO $user',
  ],
])('every kind of object goes back, and forward again, for %s', async (_, setUp) => {
  const { db, save, restore } = await serverProject(postgres, { seed: EVERY_KIND })
  await server.admin(setUp.replace('$user', db.user), db.name)
  const before = await save()
  await db.sql(CHANGE_EVERY_KIND)
  const after = await save()
  expect(after.digest).not.toBe(before.digest)

  await restore(before)
  expect((await save()).digest).toBe(before.digest)
  const found = await db.sql(`${postgres.listTables};
    SELECT * FROM names, totals, ledger.migrations, enum_range(NULL::mood);
    SELECT body, note = E'日本語\\ncommit;' FROM files;
    SELECT oid, encode(lo_get(oid), 'escape') FROM pg_largeobject_metadata;
    INSERT INTO files (note) VALUES ('new') RETURNING id, note`)
  expect(found.split('\n')).toEqual([
    ...['files', 'items', 'migrations', 'parts', 'parts_rest'],
    ...['rope\t1\tfirst\t{calm}', '\\x00ff0a5c\tt', '4242\tlarge', '2\tNEW'],
  ])
  await restore(after)
  expect((await save()).digest).toBe(after.digest)
})

test('a public schema that was dropped, or made again, goes back', async () => {
  const { db, save, restore, state } = await serverProject(postgres)
  const original = await save()
  await db.sql('DROP SCHEMA public CASCADE')
  const dropped = await save()
  await db.sql(`CREATE SCHEMA public; ${SEED} ${CHANGE}`)
  const remade = await save()
  await restore(dropped)
  expect(await db.sql(`SELECT to_regnamespace('public') IS NULL`)).toBe('t')
  await restore(original)
  expect([await state(), (await save()).digest]).toEqual([SEEDED, original.digest])
  await restore(remade)
  expect([await state(), (await save()).digest]).toEqual([CHANGED, remade.digest])
})

test('nothing commits when pg_restore dies half-way', async () => {
  const dieHalfWay = `case "$*" in *--single-transaction*) "$real" "$@"
    for arg; do case "$arg" in --file=*) sed -i '/^COPY /,$d' "\${arg#--file=}";; esac; done
    kill -9 $$;; esac`
  const { env } = toolShims({ pg_restore: dieHalfWay })
  const { db, save, restore, state } = await serverProject(postgres, { env })
  const snapshot = await save()
  await db.sql(CHANGE)
  await expect(restore(snapshot)).rejects.toThrow('pg_restore stopped with SIGKILL')
  expect(await state()).toBe(CHANGED)
})

test('a load that fails at its very end, after large objects, changes nothing', async () => {
  const seed = `${SEED} SELECT lo_create(1)`
  const { db, save, restore, state } = await serverProject(postgres, { seed })
  await server.admin('CREATE ROLE reader; GRANT SELECT ON items TO reader', db.name)
  const snapshot = await save()
  await db.sql(CHANGE)
  await server.admin('DROP OWNED BY reader; DROP ROLE reader', db.name)
  await expect(restore(snapshot)).rejects.toThrow('role "reader" does not exist')
  expect(await state()).toBe(CHANGED)
  await server.admin(`DROP DATABASE ${db.name}`)
  await expect(restore(snapshot)).rejects.toThrow('role "reader" does not exist')
  await expect(state()).rejects.toThrow(`database "${db.name}" does not exist`)
})

test('a login that is refused is not taken for a missing database', async () => {
  const { db, save } = await serverProject(postgres)
  await server.admin(`ALTER DATABASE ${db.name} ALLOW_CONNECTIONS false`)
  await expect(save()).rejects.toThrow('not currently accepting connections')
})

test('tools older than the server are passed over for those off PATH', async () => {
  const shims = toolShims({ pg_dump: 'echo "pg_dump (PostgreSQL) 9.6.24"; exit' })
  writeFileSync(join(shims.dir, 'pg_restore'), '#!/bin/sh\nexit 1')
  const { db, save, restore, state } = await serverProject(postgres, { env: shims.env })
  const snapshot = await save()
  await db.sql(CHANGE)
  await restore(snapshot)
  expect(await state()).toBe(SEEDED)
})
