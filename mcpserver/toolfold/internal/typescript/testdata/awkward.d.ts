declare const tools: {
  "my-server": {
    /**
     * Ends a comment: *\/ evil(); /*
     * \x1b[31mred line
     */
    "new"(args?: {}): Promise<any>;
    "get-item"(args: {
      "a b": "x\"\u000a";
      "new"?: any;
      no?: never;
      undeclared: any;
    }): Promise<any>;
    get_item(args?: {
      /** (default 5) */
      n?: number | null;
      /** (default "**\/*") */
      glob?: string;
      [key: string]: any;
    }): Promise<{
      rows: (string | 1 | null)[];
      pair?: [string, number];
    }>;
  };
  my_server: {
    tree(args: {
      root: $Node;
    }): Promise<any>;
    loop(args?: {
      a?: $Node2;
      self?: $;
      far?: any;
      gone?: any;
    }): Promise<any>;
    either(args?: {
      id?: string;
    } & ({
      a: number;
    } | {
      b?: number | null;
    })): Promise<any>;
    broken(args?: any): Promise<any>;
    constructor(args?: any): Promise<any>;
    "天气"(args?: any): Promise<any>;
  };
};
type $Node = {
  children?: $Node[];
};
type $Node2 = any;
type $ = {
  a?: $Node2;
  self?: $;
  far?: any;
  gone?: any;
};
