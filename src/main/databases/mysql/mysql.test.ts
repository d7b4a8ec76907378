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
import { PASSWORD, startMariaDb, type TestServer } from '../testing/servers.ts'
import { toolShims } from '../testing/tool-shims.ts'

let server: TestServer
beforeAll(async () => void (server = await startMariaDb()))
afterAll(() => server.stop())

const mysql: Dialect = {
  server: () => server,
  listTables: 'SHOW TABLES',
  lockItems: 'LOCK TABLES items WRITE',
  countWaiting: `SELECT count(*) FROM information_schema.processlist WHERE state LIKE '%lock%'`,
  setPassword: (user, password) => `ALTER USER ${user} IDENTIFIED BY '${password}'`,
  socketUrl: (user, name) =>
    `mysql://${user}:${encodeURIComponent(PASSWORD)}@localhost/${name}?socket=${server.socket}`,
}

const scratchDatabases = () => server.admin(`SHOW DATABASES LIKE 'belay%'`)

testServerBehaviour(mysql)

// The trigger, the sequence and the routines' old collation all put the name `shop` into the dump.
const EVERY_KIND = `${SEED}
  CREATE SEQUENCE numbers;
  CREATE TABLE shop (id int AUTO_INCREMENT PRIMARY KEY, item int REFERENCES items (id),
    number int DEFAULT nextval(numbers), body blob, flags bit(3), note text,
    size int AS (length(body)));
  INSERT INTO shop (item, body, flags, note) VALUES (1, x'00ff0a5c27', b'101', '🧗 \`shop\`.x');
  CREATE TABLE old_style (a int) ENGINE = MyISAM;
  CREATE TABLE prices (a int) WITH SYSTEM VERSIONING;
  INSERT INTO prices VALUES (1); UPDATE prices SET a = 2;
  CREATE FUNCTION twice(n int) RETURNS int DETERMINISTIC RETURN n * 2;
  CREATE VIEW doubled AS SELECT twice(shop.id) AS n FROM shop;
  CREATE EVENT tidy ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01' DO DELETE FROM shop.items;
  DELIMITER //
  CREATE PROCEDURE count_items() BEGIN /* kept */ SELECT count(*) FROM items; END //
  CREATE TRIGGER shop.shout BEFORE INSERT
    ON \`shop\`.\`shop\` FOR EACH ROW BEGIN SET NEW.note = upper(NEW.note); END //
  DELIMITER ;
  ALTER DATABASE shop COLLATE utf8mb4_bin;`

const CHANGE_EVERY_KIND = `${CHANGE}
  UPDATE shop SET body = '', note = ''; DROP VIEW doubled; DROP PROCEDURE count_items;
  DROP TRIGGER shout; DROP EVENT tidy; ALTER TABLE shop ALTER number SET DEFAULT 0;
  DROP SEQUENCE numbers; CREATE FUNCTION added() RETURNS int DETERMINISTIC RETURN 1;
  ALTER DATABASE shop CHARACTER SET latin1`

test('every kind of object goes back, and forward again', async () => {
  const { db, save, restore } = await serverProject(mysql, { name: 'shop', seed: EVERY_KIND })
  const before = await save()
  await db.sql(CHANGE_EVERY_KIND)
  const after = await save()
  expect(after.digest).not.toBe(before.digest)

  await restore(before)
  expect((await save()).digest).toBe(before.digest)
  const found = await db.sql(`SHOW TABLES;
    SELECT group_concat(a ORDER BY a) FROM prices FOR SYSTEM_TIME ALL;
    SELECT hex(body), bin(flags), note, size FROM shop; SELECT * FROM doubled; CALL count_items();
    SELECT routine_name, routine_definition LIKE '%kept%' FROM information_schema.routines
      WHERE routine_schema = 'shop' ORDER BY 1;
    SELECT event_name, status, @@collation_database FROM information_schema.events;
    INSERT INTO shop (note) VALUES ('new') RETURNING id, note, number > 1`)
  expect(found.split('\n')).toEqual([
    ...['doubled', 'items', 'numbers', 'old_style', 'prices', 'shop', '1,2'],
    ...['00FF0A5C27\t101\t🧗 `shop`.x\t5', '2', '1', 'count_items\t1', 'twice\t0'],
    ...['tidy\tENABLED\tutf8mb4_bin', '2\tNEW\t1'],
  ])
  await restore(after)
  expect((await save()).digest).toBe(after.digest)
  expect(await scratchDatabases()).toBe('')
})

test('a rehearsal neither alters the real database nor starts its events', async () => {
  // After each run of the client, note the events and the real database's character set.
  const note = `"$real" "$@"; code=$?
    "$real" --no-defaults -BN --socket='${server.socket}' -uroot --password= >> "$here/log" -e "
      SELECT 'seen', status, default_character_set_name
      FROM information_schema.events, information_schema.schemata
      WHERE event_schema LIKE 'belay%' AND schema_name = 'rehearsed'"
    exit $code`
  const shims = toolShims({ mariadb: note })
  const seed = `CREATE EVENT tidy ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01' DO SELECT 1;
    ALTER DATABASE COLLATE utf8mb4_bin`
  const options = { name: 'rehearsed', seed, env: shims.env }
  const { db, save, restore } = await serverProject(mysql, options)
  const snapshot = await save()
  await db.sql('ALTER DATABASE CHARACTER SET latin1')
  await restore(snapshot)
  expect(shims.commandLines().match(/^seen.*/gm)).toEqual(Array(2).fill('seen\tDISABLED\tlatin1'))
})

test('a snapshot that fails its rehearsal changes nothing', async () => {
  const { db, save, restore, state } = await serverProject(mysql)
  await server.admin('CREATE VIEW by_root AS SELECT 1', db.name)
  const snapshot = await save()
  await db.sql(`${CHANGE} DROP VIEW by_root`)
  await expect(restore(snapshot)).rejects.toThrow(/nothing was changed.*SUPER/)
  expect([await state(), await scratchDatabases()]).toEqual([CHANGED, ''])
})

test('a restore that could not be undone is refused', async () => {
  const { db, save, restore, state } = await serverProject(mysql)
  const snapshot = await save()
  await server.admin('CREATE VIEW by_root AS SELECT 1', db.name)
  await expect(restore(snapshot)).rejects.toThrow(/Its present contents failed a trial.*SUPER/)
  expect(await state()).toBe('rope\nby_root\nitems')
})

test('a user who may not make a scratch database is told the grant that allows it', async () => {
  const { db, save, restore, state } = await serverProject(mysql)
  await server.admin(`REVOKE ALL ON \`belay_rehearsal_%\`.* FROM ${db.user}`)
  const snapshot = await save()
  await db.sql(CHANGE)
  const message = await restore(snapshot).catch((error) => error.message)
  expect(message).toContain('which this user may not make. Nothing was changed.')
  expect(await state()).toBe(CHANGED)
  await server.admin(/GRANT .*/.exec(message)![0])
  await restore(snapshot)
  expect(await state()).toBe(SEEDED)
})

test('a load that dies half-way is followed by the state from before it', async () => {
  // The first two loads are rehearsals, and the third is the real one.
  const dieOnThirdLoad = `case "$*" in *--comments*)
    if [ "$(grep -c -e --comments "$here/log")" = 3 ]; then
      sed '/^INSERT/,$d' | "$real" "$@"; kill -9 $$
    fi;; esac`
  const { env } = toolShims({ mariadb: dieOnThirdLoad })
  const { db, save, restore, state } = await serverProject(mysql, { env })
  const snapshot = await save()
  await db.sql(CHANGE)
  await expect(restore(snapshot)).rejects.toThrow(
    'put back as it was. mariadb stopped with SIGKILL',
  )
  expect(await state()).toBe(CHANGED)
})

test("an app's open transaction stops a restore before anything is dropped", async () => {
  const { db, save, restore, state } = await serverProject(mysql, { limits: { lockMs: 2000 } })
  const snapshot = await save()
  await db.sql(CHANGE)
  const transaction = await db.hold('BEGIN; SELECT * FROM later')
  await expect(restore(snapshot)).rejects.toThrow('kept it locked')
  await transaction.release()
  expect(await state()).toBe(CHANGED)
})

test('a database that the user may not see is not taken for a missing one', async () => {
  const { db, save } = await serverProject(mysql)
  await server.admin(`REVOKE ALL ON ${db.name}.* FROM ${db.user}`)
  await expect(save()).rejects.toThrow('Access denied')
})

test('a view that no longer works is named as the cause', async () => {
  const seed = `${SEED} CREATE VIEW stale AS SELECT name FROM items; ALTER TABLE items DROP name`
  const { save } = await serverProject(mysql, { seed })
  await expect(save()).rejects.toThrow(/stale' references invalid table/)
})

test("Laravel's variables reach the server on its own port, even as localhost", async () => {
  const { db, folder, save, restore, state } = await serverProject(mysql)
  const lines = [
    ...['DB_CONNECTION=mariadb', 'DB_HOST=localhost', `DB_PORT=${server.port}`],
    ...[`DB_DATABASE=${db.name}`, `DB_USERNAME=${db.user}`, `DB_PASSWORD='${PASSWORD}'`],
  ]
  writeFileSync(join(folder, '.env'), lines.join('\r\n'))
  const snapshot = await save()
  await db.sql(CHANGE)
  await restore(snapshot)
  expect(await state()).toBe(SEEDED)
})
